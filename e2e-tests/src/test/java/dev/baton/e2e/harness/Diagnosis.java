package dev.baton.e2e.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** What a person needs to understand a failure, gathered before the namespace is deleted. */
final class Diagnosis {
  private final StringBuilder brief = new StringBuilder();
  private final StringBuilder full = new StringBuilder();

  private Diagnosis() {}

  /** The end of each section. All of it, with the pods' logs, goes to a file. */
  static String of(Sandbox sandbox, Collection<DeployedJob> jobs) {
    Diagnosis diagnosis = new Diagnosis();
    String namespace = sandbox.namespace();
    for (DeployedJob job : jobs) {
      diagnosis.add("status of " + job.name(), 1, () -> job.status().json().toString());
      diagnosis.add("output of " + job.name(), 20, () -> job.ledger().toString());
    }
    diagnosis.add("snapshots", 12, () -> sandbox.kubectl("get", "batonsnp", "-owide"));
    diagnosis.add("pods", 20, () -> sandbox.kubectl("get", "pods,statefulsets,jobs"));
    diagnosis.add(
        "events",
        25,
        () -> sandbox.kubectl("get", "events", "--sort-by=.metadata.resourceVersion"));
    diagnosis.add("operator's log", 30, () -> Operator.logAbout(namespace));
    diagnosis.add("operator's whole log", 0, Operator::log);
    for (Pod pod : Pod.list(namespace, "")) {
      diagnosis.add(
          "log of " + pod, 0, () -> sandbox.kubectl("logs", pod.name(), "--all-containers"));
    }
    Path file = Cluster.ROOT.resolve("e2e-tests/target/failsafe-reports/" + namespace + ".log");
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, diagnosis.full);
      return diagnosis.brief + "--- more, with the pods' logs: " + file;
    } catch (IOException e) {
      return diagnosis.full.toString();
    }
  }

  private void add(String title, int briefLines, Supplier<String> source) {
    String text;
    try {
      text = source.get();
    } catch (RuntimeException | AssertionError e) {
      text = "unavailable: " + e;
    }
    full.append("--- ").append(title).append('\n').append(text).append('\n');
    if (briefLines > 0) {
      List<String> lines = text.lines().toList();
      brief.append("--- ").append(title).append('\n');
      lines.stream()
          .skip(Math.max(0, lines.size() - briefLines))
          .forEach(line -> brief.append(line).append('\n'));
    }
  }
}
