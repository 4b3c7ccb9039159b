package dev.baton.api.config;

import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.PythonSpec;
import dev.baton.api.spec.SqlSpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What builds the job. */
public sealed interface Program {
  /**
   * A class with a {@code main()}: in a jar, or on Flink's class path if neither jar is given.
   *
   * @param jarPath a jar that is in the pod
   * @param jarUri a jar that the submitter must fetch
   */
  record Java(
      Optional<String> jarPath,
      Optional<String> jarUri,
      Optional<String> entryClass,
      List<String> args)
      implements Program {
    /** Shows only the class, since an address or an argument may hold a password. */
    @Override
    public String toString() {
      return "Java" + entryClass.stream().toList();
    }
  }

  record Python(PythonSpec python, List<String> args) implements Program {}

  record Sql(SqlSpec sql) implements Program {}

  static Program of(JobSpec job) {
    List<String> args = List.copyOf(Objects.requireNonNullElse(job.args(), List.of()));
    if (job.sql() != null) {
      return new Sql(job.sql());
    }
    if (job.python() != null) {
      return new Python(job.python(), args);
    }
    Optional<String> jar = Optional.ofNullable(job.jarURI()).filter(uri -> !uri.isEmpty());
    Optional<String> path = jar.flatMap(JarPaths::parse);
    return new Java(
        path,
        jar.filter(uri -> path.isEmpty()),
        Optional.ofNullable(job.entryClass()).filter(name -> !name.isEmpty()),
        args);
  }
}
