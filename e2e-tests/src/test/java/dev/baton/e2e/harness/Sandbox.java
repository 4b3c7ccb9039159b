package dev.baton.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * A namespace and storage of a test's own: {@code @RegisterExtension final Sandbox sandbox = new
 * Sandbox();}. It lasts for a whole {@link Scenario} (or for the class, in a static field), and
 * otherwise for one test method. A failure gets a report of everything in it.
 */
public final class Sandbox
    implements BeforeAllCallback,
        BeforeEachCallback,
        TestExecutionExceptionHandler,
        AfterEachCallback,
        AfterAllCallback {
  private final Map<String, DeployedJob> jobs = new ConcurrentHashMap<>();
  private final Deque<Runnable> repairs = new ArrayDeque<>();
  private @Nullable String namespace;
  private @Nullable PodHistory podHistory;
  private boolean lastsForClass;
  private boolean failed;

  public String namespace() {
    return Objects.requireNonNull(namespace, "the sandbox is not open yet");
  }

  public PodHistory podHistory() {
    return Objects.requireNonNull(podHistory, "the sandbox is not open yet");
  }

  /** The test job, labelled v1, with savepoint upgrades. */
  public Manifest manifest(String name, Flink flink) {
    return Manifest.testJob(this, name, flink);
  }

  /** A session cluster with the test job's image and volumes. */
  public Manifest session(String name, Flink flink) {
    return manifest(name, flink).without("/spec/job");
  }

  /** Applies a manifest that must be accepted. */
  public DeployedJob apply(Manifest manifest) {
    tryApply(manifest).require();
    return job(manifest.name());
  }

  /** Runs {@code kubectl apply}, which may be refused. Warnings are in the error output. */
  public Outcome tryApply(Manifest manifest, String... flags) {
    job(manifest.name());
    return applyYaml(manifest.toString(), flags);
  }

  /** Applies any objects in this namespace. */
  public Outcome applyYaml(String yaml, String... flags) {
    return Cluster.runWithInput(
        yaml, Cluster.concat(List.of("kubectl", "-n", namespace(), "apply", "-f-"), flags));
  }

  /** The FlinkDeployment of this name, which need not exist yet. */
  public DeployedJob job(String name) {
    return jobs.computeIfAbsent(name, unused -> new DeployedJob(this, "FlinkDeployment", name));
  }

  public DeployedJob sessionJob(String name) {
    return jobs.computeIfAbsent(name, unused -> new DeployedJob(this, "FlinkSessionJob", name));
  }

  /** The output of a kubectl command, in this namespace, that must succeed. */
  public String kubectl(String... arguments) {
    return Cluster.kubectl(Cluster.concat(List.of("-n", namespace()), arguments));
  }

  /** Undoes damage to the cluster when the sandbox closes, pass or fail; the last one first. */
  public void repairAfterwards(Runnable repair) {
    repairs.push(repair);
  }

  /** A directory that pods can write to, as the host path {@link #hostPath}. */
  public Path directory(String name) {
    Path directory = Cluster.data().resolve(namespace()).resolve(name);
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
      }
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Where a snapshot of the test job is on this machine. */
  public Path local(Listed snapshot) {
    return directory("state").resolve(snapshot.path().replaceFirst("^file:/+state/", ""));
  }

  public String hostPath(String name) {
    return "/var/lib/flink-data/" + Cluster.data().relativize(directory(name));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    lastsForClass = true;
    open(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (!lastsForClass) {
      open(context);
    }
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    if (failure instanceof TestAbortedException) {
      throw failure;
    }
    failed = true;
    throw new AssertionError(failure + "\n" + Diagnosis.of(this, jobs.values()), failure);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (!lastsForClass) {
      close();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    close();
  }

  private void open(ExtensionContext context) {
    String test = context.getRequiredTestClass().getSimpleName().replaceFirst("IT$", "");
    String name =
        "e2e-" + test.toLowerCase(Locale.ROOT) + "-" + UUID.randomUUID().toString().substring(0, 4);
    Cluster.kubectl("create", "namespace", name);
    namespace = name;
    podHistory = new PodHistory(name);
    directory("state");
    directory("test");
    Await.until(
        "the default service account",
        () ->
            Cluster.client().serviceAccounts().inNamespace(name).withName("default").get() != null);
  }

  private void close() {
    if (podHistory == null) {
      return;
    }
    try (PodHistory history = podHistory()) {
      while (!repairs.isEmpty()) {
        repairs.pop().run();
      }
      jobs.values().forEach(DeployedJob::switchOffFaults);
      // Whatever else a test is about, it must not have seen promise P5 broken.
      long clusters = history.mostAtOnce(pod -> pod.owner() + "/" + pod.cluster());
      deleteNamespace();
      assertThat(clusters).as("clusters of one job that had pods at once").isLessThanOrEqualTo(2);
    } finally {
      podHistory = null;
      jobs.clear();
    }
  }

  private void deleteNamespace() {
    Cluster.kubectl("delete", "namespace", namespace(), "--wait=false");
    // Kubernetes waits five seconds before it begins with a namespace's contents.
    kubectl("delete", "batonjob,batondep", "--all", "--wait=false");
    try {
      Await.until(
          "the namespace's jobs and pods are gone",
          () ->
              Pod.list(namespace(), "").isEmpty()
                  && jobs.values().stream().noneMatch(DeployedJob::exists));
    } catch (RuntimeException e) {
      throw new AssertionError(e + "\n" + Diagnosis.of(this, jobs.values()), e);
    }
    if (!failed) {
      Cluster.run("rm", "-rf", Cluster.data().resolve(namespace()).toString()).require();
    }
  }
}
