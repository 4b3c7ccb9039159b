package dev.baton.bench.duel;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Does to the local cluster's nodes and processes what the Kubernetes API cannot. */
final class Lab {
  private Lab() {}

  static void drain(String node) {
    run("kubectl", "drain", node, "--delete-emptydir-data", "--timeout=10m");
  }

  static void uncordon(String node) {
    run("kubectl", "uncordon", node);
  }

  static void remove(String node) {
    run("dev/cluster", "node", "remove", node);
  }

  static void addNode() {
    run("dev/cluster", "node", "add");
  }

  /** Halts the pod's JVM for good. */
  static void freeze(Pod pod) {
    ProcessHandle jvm =
        ProcessHandle.allProcesses()
            .filter(
                process ->
                    process.info().command().orElse("").endsWith("/java") && isIn(pod, process))
            .findFirst()
            .orElseThrow();
    run("kill", "-STOP", Long.toString(jvm.pid()));
  }

  private static boolean isIn(Pod pod, ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/cgroup"))
          .contains("pod" + pod.getMetadata().getUid());
    } catch (IOException ended) {
      return false;
    }
  }

  private static void run(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed: " + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
