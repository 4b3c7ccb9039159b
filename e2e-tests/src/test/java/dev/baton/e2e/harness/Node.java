package dev.baton.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The processes of the local cluster's node, for faults that the Kubernetes API cannot cause. */
public final class Node {
  public static final String NAME = "lab";

  private Node() {}

  /** Ends a pod's JVM with SIGKILL, as the kernel does when memory runs out. The pod stays. */
  public static void killJvm(Pod pod) {
    if (!killJvmIfAny(pod)) {
      throw new AssertionError(pod + " runs no JVM");
    }
  }

  /** Returns whether the pod had one. */
  public static boolean killJvmIfAny(Pod pod) {
    List<ProcessHandle> jvms = jvms(pod);
    jvms.forEach(ProcessHandle::destroyForcibly);
    return !jvms.isEmpty();
  }

  /** Halts a pod's JVM with SIGSTOP, as an endless garbage collection would. */
  public static void freezeJvm(Pod pod) {
    List<ProcessHandle> jvms = jvms(pod);
    if (jvms.isEmpty()) {
      throw new AssertionError(pod + " runs no JVM");
    }
    jvms.forEach(jvm -> Cluster.run("kill", "-STOP", Long.toString(jvm.pid())).require());
  }

  public static void thawJvmIfAny(Pod pod) {
    jvms(pod).forEach(jvm -> Cluster.run("kill", "-CONT", Long.toString(jvm.pid())));
  }

  private static List<ProcessHandle> jvms(Pod pod) {
    return running("java").filter(jvm -> isIn(pod, jvm)).toList();
  }

  /** Makes Kubernetes lose the node: it stops reporting, and no pod starts or ends on it. */
  public static void freezeKubelet() {
    signalKubelet("-STOP");
  }

  public static void thawKubelet() {
    signalKubelet("-CONT");
    Await.until(
        "the node takes pods again",
        () -> Cluster.get("/api/v1/nodes/" + NAME).at("/spec/taints").isEmpty());
  }

  private static void signalKubelet(String signal) {
    long pid = running("kubelet").findFirst().orElseThrow().pid();
    Cluster.run("kill", signal, Long.toString(pid)).require();
  }

  /** Only descendants of the node's first process, so nothing else on this machine is touched. */
  private static Stream<ProcessHandle> running(String program) {
    try {
      long pid =
          Long.parseLong(Files.readString(Cluster.kubeconfig().resolveSibling("node.pid")).strip());
      return ProcessHandle.of(pid)
          .orElseThrow()
          .descendants()
          .filter(process -> process.info().command().orElse("").endsWith("/" + program));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isIn(Pod pod, ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/cgroup"))
          .contains("pod" + pod.uid());
    } catch (IOException ended) {
      return false;
    }
  }
}
