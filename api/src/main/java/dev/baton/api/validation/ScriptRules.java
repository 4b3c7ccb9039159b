package dev.baton.api.validation;

import dev.baton.api.spec.ConfigMapKeyRef;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.PythonSpec;
import dev.baton.api.spec.SecretKeyRef;
import dev.baton.api.spec.SqlSpec;
import dev.baton.api.spec.SqlVariable;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks jobs that are written in Python or SQL. */
final class ScriptRules {

  private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,99}");

  private ScriptRules() {}

  static void check(JobSpec job, FindingCollector findings) {
    boolean java = given(job.jarURI()) || given(job.entryClass());
    if (Stream.of(java, job.python() != null, job.sql() != null).filter(set -> set).count() > 1) {
      findings.error(
          "spec.job",
          null,
          "names more than one program; keep jarURI and entryClass, or python, or sql");
    }
    if (job.python() != null) {
      python(job.python(), findings);
    }
    if (job.sql() != null) {
      sql(job.sql(), findings);
      if (job.args() != null && !job.args().isEmpty()) {
        findings.error(
            "spec.job.args", null, "a SQL script takes no arguments; use spec.job.sql.variables");
      }
    }
  }

  private static void python(PythonSpec python, FindingCollector findings) {
    if (given(python.file()) == given(python.module())) {
      findings.error("spec.job.python", null, "needs either file or module; give exactly one");
    } else if (python.file() != null
        && given(python.file())
        && !python.file().matches("/.*\\.py")) {
      findings.error(
          "spec.job.python.file",
          python.file(),
          "must be a .py file inside the pods, such as /opt/flink/usrlib/job.py");
    } else if (python.file() != null && given(python.file())) {
      Locations.ofFile(python.file())
          .ifPresent(advice -> findings.refuseIfNew("spec.job.python.file", python.file(), advice));
    }
    if (Stream.ofNullable(python.files())
        .flatMap(List::stream)
        .anyMatch(file -> !given(file) || file.contains(","))) {
      findings.error(
          "spec.job.python.files",
          null,
          "give one path in each item, without a comma, at which Flink would split it");
    }
    // One of these paths may be relative, so only a URI is checked.
    Stream.ofNullable(python.files())
        .flatMap(List::stream)
        .filter(file -> file != null && file.contains(":/"))
        .forEach(
            file ->
                Locations.ofAny(file)
                    .ifPresent(
                        advice -> findings.refuseIfNew("spec.job.python.files", file, advice)));
  }

  private static void sql(SqlSpec sql, FindingCollector findings) {
    ConfigMapKeyRef source = sql.configMapKeyRef();
    if (given(sql.script()) == (source != null)) {
      findings.error(
          "spec.job.sql", null, "needs either script or configMapKeyRef; give exactly one");
    } else if (source != null) {
      SecretOptionRules.reference(
          "spec.job.sql.configMapKeyRef", "ConfigMap", source.name(), source.key(), findings);
    }
    List<SqlVariable> variables = Objects.requireNonNullElse(sql.variables(), List.of());
    Set<String> names = new HashSet<>();
    for (int i = 0; i < variables.size(); i++) {
      String path = "spec.job.sql.variables[" + i + "]";
      SqlVariable variable =
          Objects.requireNonNullElse(variables.get(i), new SqlVariable(null, null, null));
      String name = Objects.requireNonNullElse(variable.name(), "");
      SecretKeyRef secret = variable.secretKeyRef();
      if (!VARIABLE_NAME.matcher(name).matches() || !names.add(name)) {
        findings.error(path + ".name", name, "needs a name of its own, of letters, digits and '_'");
      } else if (sql.script() != null
          && source == null
          && !sql.script().contains("${" + name + "}")) {
        findings.warn(
            path + ".name", name, "is not used; write ${" + name + "} in the script, or remove it");
      }
      if ((variable.value() == null) == (secret == null)) {
        findings.error(path, null, "needs either value or secretKeyRef; give exactly one");
      } else if (secret != null) {
        SecretOptionRules.reference(
            path + ".secretKeyRef", "Secret", secret.name(), secret.key(), findings);
      }
    }
  }

  private static boolean given(@Nullable String text) {
    return text != null && !text.isBlank();
  }
}
