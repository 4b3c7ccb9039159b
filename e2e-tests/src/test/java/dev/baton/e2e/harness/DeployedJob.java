package dev.baton.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.examples.ledger.audit.Ledger;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import dev.baton.testjob.Switchboard;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One FlinkDeployment or FlinkSessionJob, seen from outside: its status, events, pods, storage and
 * output.
 */
public final class DeployedJob {
  /** Longer than a busy node stalls a task, shorter than any stop and start of a JVM. */
  private static final Duration PAUSE = Duration.ofSeconds(3);

  private final Sandbox sandbox;
  private final String name;
  private final String kind;
  private final Map<String, Switchboard> switchboards = new HashMap<>();

  DeployedJob(Sandbox sandbox, String kind, String name) {
    this.kind = kind;
    this.sandbox = sandbox;
    this.name = name;
    sandbox.directory("test/" + name);
    sandbox.directory("test/" + name + "/switchboard");
  }

  public String name() {
    return name;
  }

  // The resource

  public Status status() {
    return new Status(
        Cluster.get(
            "/apis/flink.baton.dev/v1beta1/namespaces/%s/%ss/%s"
                .formatted(sandbox.namespace(), kind.toLowerCase(Locale.ROOT), name)));
  }

  public boolean exists() {
    return !status().resource().isMissingNode();
  }

  /**
   * Waits for a status of the newest spec. Gives up at once if that is Stalled, unless for one of
   * the tolerated reasons.
   */
  public Status await(String what, Predicate<Status> wanted, String... tolerated) {
    return awaitAcrossSteps(
        name + ": " + what,
        status -> {
          if (!status.isCurrent()) {
            return Optional.empty();
          }
          if (wanted.test(status)) {
            return Optional.of(status);
          }
          if (status.is("Stalled") && !List.of(tolerated).contains(status.reason())) {
            throw new AssertionError("waited for " + what + ", but it stalled: " + status);
          }
          return Optional.empty();
        });
  }

  /**
   * For what may lie a whole upgrade away. Each reason that the status shows for the first time
   * starts the patience anew: a busy machine then fails no test, but a job that stays in one step
   * or goes in circles does.
   */
  private <T> T awaitAcrossSteps(String what, Function<Status, Optional<T>> value) {
    Set<String> reasons = new HashSet<>();
    AtomicReference<Optional<T>> found = new AtomicReference<>(Optional.empty());
    while (found.get().isEmpty()) {
      Await.until(
          what,
          () -> {
            Status status = status();
            found.set(value.apply(status));
            return found.get().isPresent() || reasons.add(status.reason());
          });
    }
    return found.get().orElseThrow();
  }

  /** Waits until it is Ready as Running, Suspended or Finished. */
  public Status awaitReady(String reason, String... tolerated) {
    return await(reason, status -> status.is("Ready") && status.reason().equals(reason), tolerated);
  }

  /** Waits until it is Stalled, which must be for this reason. */
  public Status awaitStalled(String reason) {
    Status stalled =
        await(reason, status -> status.is("Stalled") && status.reason().equals(reason));
    assertThat(stalled.is("Ready") || stalled.is("Reconciling"))
        .as("Ready or Reconciling beside Stalled")
        .isFalse();
    return stalled;
  }

  /** Waits until it is Ready or Stalled, so that the wrong one of the two fails a test at once. */
  public Status awaitSettled() {
    return await("Ready or Stalled", status -> status.is("Ready") || status.is("Stalled"));
  }

  /** As {@link #awaitStalled}, but gives up at once if the spec is carried out instead. */
  public Status awaitRefused(String reason) {
    Status settled = awaitSettled();
    assertThat(settled.reason()).as("the reason of " + settled).isEqualTo(reason);
    return awaitStalled(reason);
  }

  public Status awaitReason(String reason, String... tolerated) {
    return await(reason, status -> status.reason().equals(reason), tolerated);
  }

  /** Waits until it is Ready and the job that status names has written records. */
  public Run awaitRunning(String... tolerated) {
    return awaitOutputOf(awaitReady("Running", tolerated).jobId());
  }

  /** As {@link #awaitRunning}, for a job other than the earlier one. */
  public Run awaitRunAfter(Run earlier, String... tolerated) {
    Predicate<Status> replaced =
        status ->
            status.is("Ready")
                && status.reason().equals("Running")
                && !status.jobId().equals(earlier.jobId());
    return awaitOutputOf(await("a run after " + earlier, replaced, tolerated).jobId());
  }

  /** The messages of its events with this reason. */
  public List<String> events(String reason) {
    return Cluster.list("/api/v1/namespaces/" + sandbox.namespace() + "/events", "").stream()
        .filter(event -> event.at("/involvedObject/kind").asText().equals(kind))
        .filter(event -> event.at("/involvedObject/name").asText().equals(name))
        .filter(event -> event.path("reason").asText().equals(reason))
        .map(event -> event.path("message").asText())
        .toList();
  }

  /** The first message of an event with this reason. */
  public String awaitEvent(String reason) {
    return awaitAcrossSteps("the event " + reason, unused -> events(reason).stream().findFirst());
  }

  /** Deletes it, and waits until nothing that Baton made for it is left. */
  public void deleteAndAwaitNothingLeft() {
    sandbox.kubectl(
        "delete", kind + ".flink.baton.dev", name, "--wait=false", "--ignore-not-found");
    Await.until(name + " is gone", () -> !exists());
    Await.untilAsserted("nothing is left", () -> assertThat(children()).isEmpty());
  }

  // What Baton made for it

  /** Its objects, each as kind/name. */
  public List<String> children() {
    return Stream.of(
            "/api/v1/%s/pods",
            "/api/v1/%s/services",
            "/api/v1/%s/configmaps",
            "/apis/apps/v1/%s/statefulsets",
            "/apis/apps/v1/%s/controllerrevisions",
            "/apis/batch/v1/%s/jobs",
            "/apis/networking.k8s.io/v1/%s/ingresses",
            "/apis/policy/v1/%s/poddisruptionbudgets")
        .map(path -> path.formatted("namespaces/" + sandbox.namespace()))
        .flatMap(
            path ->
                Cluster.list(path, selector()).stream()
                    .map(item -> Path.of(path).getFileName() + "/" + nameOf(item)))
        .toList();
  }

  public String selector() {
    return "app.kubernetes.io/instance=" + name;
  }

  /** All but sweepers, which come and go by themselves. */
  public List<Pod> pods() {
    return Pod.list(sandbox.namespace(), selector() + ",app.kubernetes.io/component!=sweeper");
  }

  /** The FlinkStateSnapshots that name it, the oldest first. */
  public List<Listed> snapshots() {
    return Cluster.list(
            "/apis/flink.baton.dev/v1beta1/namespaces/"
                + sandbox.namespace()
                + "/flinkstatesnapshots",
            "")
        .stream()
        .filter(snapshot -> snapshot.at("/spec/jobReference/name").asText().equals(name))
        .map(Listed::new)
        .sorted(Comparator.comparing(Listed::created).thenComparing(Listed::serial))
        .toList();
  }

  public Listed awaitSnapshot(String what, Predicate<Listed> wanted) {
    return Await.present(what, () -> snapshots().stream().filter(wanted).findFirst());
  }

  /** Applies a FlinkStateSnapshot for it. The rest of its spec is given as YAML on one line. */
  public void request(String snapshot, String spec) {
    sandbox
        .applyYaml(
            "---\n{apiVersion: flink.baton.dev/v1beta1, kind: FlinkStateSnapshot, metadata: {name: %s}, spec: {jobReference: {kind: %s, name: %s}, %s}}\n"
                .formatted(snapshot, kind, name, spec))
        .require();
  }

  public Listed awaitSnapshot(String snapshot, String state) {
    return awaitSnapshot(
        snapshot + " is " + state,
        each -> each.name().equals(snapshot) && each.state().equals(state));
  }

  /** Asks for a savepoint with nothing set, and waits for it. */
  public Listed takeSavepoint(String snapshot) {
    request(snapshot, "savepoint: {}");
    return awaitSnapshot(snapshot, "COMPLETED");
  }

  /**
   * Makes sure that a sweeper runs, by a savepoint to dispose of, and waits until it is done.
   * Returns that savepoint.
   */
  public Listed awaitSweep() {
    request("disposable", "savepoint: {disposeOnDelete: true}");
    Listed disposable = awaitSnapshot("disposable", "COMPLETED");
    sandbox.kubectl("delete", "batonsnp", "disposable", "--timeout=3m");
    return disposable;
  }

  public List<Pod> pods(String component) {
    return pods().stream().filter(pod -> pod.component().equals(component)).toList();
  }

  /** The serving cluster's jobmanager, or its first taskmanager. */
  public Pod servingPod(String component) {
    String cluster = status().cluster();
    return pods(component).stream()
        .filter(pod -> pod.cluster().equals(cluster))
        .findFirst()
        .orElseThrow(() -> new AssertionError("cluster " + cluster + " has no " + component));
  }

  /** Waits until one JobManager and its TaskManagers are the only pods. */
  public void awaitOneCluster(int taskManagers) {
    Await.untilAsserted(
        "one cluster and no submitter",
        () -> {
          List<Pod> pods = pods();
          assertThat(pods).hasSize(1 + taskManagers).allMatch(Pod::isReady);
          assertThat(pods).filteredOn(pod -> pod.component().equals("jobmanager")).hasSize(1);
          assertThat(pods).extracting(Pod::component).doesNotContain("submitter");
          assertThat(pods).extracting(Pod::cluster).containsOnly(status().cluster());
        });
  }

  /** Calls Flink through the Service {@code <name>-rest}, with further options for curl. */
  public String rest(String path, String... options) {
    return Await.present(
        name + "-rest answers " + path,
        () -> {
          JsonNode service =
              Cluster.get(
                  "/api/v1/namespaces/%s/services/%s-rest".formatted(sandbox.namespace(), name));
          if (service.isMissingNode()) {
            return Optional.empty();
          }
          String address =
              service.at("/spec/clusterIP").asText() + ":" + service.at("/spec/ports/0/port");
          Outcome answer = Cluster.curl("http://" + address + path, options);
          return answer.succeeded() ? Optional.of(answer.out()) : Optional.empty();
        });
  }

  /** The HTTP status of one call to that Service, which may be a refusal. */
  public int restStatus(String method, String path, String... options) {
    List<String> onlyTheStatus =
        List.of("--no-fail", "-o/dev/null", "-w%{http_code}", "-X" + method);
    return Integer.parseInt(rest(path, Cluster.concat(onlyTheStatus, options)));
  }

  /** Reaches Flink's REST port as someone whom Kubernetes has authorised. */
  public PortForward portForward() {
    return new PortForward(sandbox.namespace(), "service/" + name + "-rest");
  }

  // The test job's output, state and faults

  public Ledger ledger() {
    return Ledger.read(sandbox.directory("test").resolve(name).resolve("output"));
  }

  /** What each start of a task has written, in the order of their first records. */
  public List<Run> writers() {
    File[] files = sandbox.directory("test").resolve(name).resolve("output").toFile().listFiles();
    List<Run> writers = new ArrayList<>();
    for (File file : files == null ? new File[0] : files) {
      try {
        String text = Files.readString(file.toPath());
        writers.addAll(Ledger.parse(text.substring(0, text.lastIndexOf('\n') + 1).lines()).runs());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    writers.sort(Comparator.comparing(Run::start));
    return writers;
  }

  /** Waits for enough records that every account has some, in whichever subtask. */
  public Run awaitOutputOf(String jobId) {
    return Await.present(
        "records from job " + jobId, () -> ledger().run(jobId).filter(run -> run.records() >= 40));
  }

  /** Waits for the first run with this label to write, whatever the status says. */
  public Run awaitOutputLabelled(String label) {
    return awaitOutputOf(
        awaitAcrossSteps(
                "records from " + label,
                unused ->
                    ledger().runs().stream().filter(run -> run.label().equals(label)).findFirst())
            .jobId());
  }

  /** The highest number that the run has written by now. */
  public long written(Run run) {
    return ledger().run(run.jobId()).orElseThrow().highest();
  }

  /** Waits until the run writes a record that it has not written before. */
  public Run awaitProgress(Run run) {
    long before = written(run);
    return Await.present(
        "new records from " + run,
        () -> ledger().run(run.jobId()).filter(now -> now.highest() > before));
  }

  /** The run is the newest, writes now, and has neither restarted nor paused since that instant. */
  public void assertUndisturbed(Run run, Instant since) {
    Run now = awaitProgress(run);
    assertThat(ledger().runs()).last().extracting(Run::jobId).isEqualTo(run.jobId());
    assertThat(now.repeats()).as("records written again by " + now).isZero();
    assertThat(now.longestPause(since)).as("the longest pause of " + now).isLessThan(PAUSE);
  }

  /** Returns a number that a complete checkpoint covers: no later run may go back to it. */
  public long awaitCheckpointed(Run run) {
    long written = written(run);
    // The next one to complete may have begun before that record; the one after it has not.
    for (int i = 0; i < 2; i++) {
      long before = newestCheckpoint(run);
      Await.until("a checkpoint of " + run, () -> newestCheckpoint(run) > before);
    }
    return written;
  }

  /** The highest N among the run's complete chk-N, or 0. */
  public long newestCheckpoint(Run run) {
    return newestCheckpoint(run.jobId());
  }

  public long newestCheckpoint(String jobId) {
    File[] files = state().resolve("checkpoints").resolve(jobId).toFile().listFiles();
    return Stream.of(files == null ? new File[0] : files)
        .filter(file -> file.getName().startsWith("chk-") && new File(file, "_metadata").exists())
        .mapToLong(file -> Long.parseLong(file.getName().substring("chk-".length())))
        .max()
        .orElse(0);
  }

  /** The directory that holds its checkpoints/ and savepoints/. */
  public Path state() {
    // The examples keep their state beside their output.
    Path beside = sandbox.directory("test").resolve(name);
    return Files.exists(beside.resolve("checkpoints"))
        ? beside
        : sandbox.directory("state").resolve(name);
  }

  /** The faults and notes of the version with this label. */
  public Switchboard switchboard(String label) {
    String directory = sandbox.directory("test/" + name + "/switchboard").toString();
    return switchboards.computeIfAbsent(label, unused -> new Switchboard(directory, label));
  }

  public void awaitStruck(String label, Fault fault) {
    Switchboard switchboard = switchboard(label);
    awaitAcrossSteps(
        label + " runs into " + fault, unused -> Optional.of(fault).filter(switchboard::hasStruck));
  }

  void switchOffFaults() {
    switchboards.values().forEach(board -> Stream.of(Fault.values()).forEach(board::switchOff));
  }

  private static String nameOf(JsonNode object) {
    return object.at("/metadata/name").asText();
  }
}
