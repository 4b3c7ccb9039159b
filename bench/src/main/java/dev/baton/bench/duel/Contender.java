package dev.baton.bench.duel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.bench.JobManifest;
import dev.baton.bench.Waiting;
import dev.baton.examples.ledger.audit.Ledger;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** One operator's job, driven as a user would. */
final class Contender {
  private static final Duration QUICKLY = Duration.ofMillis(250);
  private static final Duration SLOWLY = Duration.ofSeconds(1);
  private static final int RECORDS_THAT_FILL_THE_STATE = 1000;
  private static final Duration UNDO_PATIENCE = Duration.ofSeconds(150);

  /**
   * @param steps empty for an operator whose status does not tell them
   * @param records when those around the gap were written
   */
  record Round(Output.Gap gap, Map<String, Duration> steps, List<Instant> records) {}

  final String name;
  private final KubernetesClient client;
  private final String apiVersion;
  private final Scenario scenario;
  private final Setup setup;
  private int starts;

  Contender(KubernetesClient client, String apiVersion, Setup setup) {
    this.client = client;
    this.apiVersion = apiVersion;
    this.setup = setup;
    scenario = setup.scenario();
    name =
        apiVersion.replaceFirst("^flink\\.([a-z]+).*", "$1")
            + (scenario.hasLargeState() ? setup.megabytes() + "mb" : "");
  }

  /** From applying the resource to its first record. */
  Round start() {
    starts++;
    String manifest = setup.manifest(apiVersion, name, storage()).toString();
    Instant applied = Instant.now();
    client.raw(collection(), "POST", manifest);
    Waiting.until(name + " writes", QUICKLY, () -> output().files() > 0);
    settle();
    if (scenario.hasLargeState()) {
      Waiting.until(
          name + " has its state",
          SLOWLY,
          () -> output().times(applied).size() > RECORDS_THAT_FILL_THE_STATE);
      awaitCheckpointAfter(Instant.now());
    }
    return new Round(new Output.Gap(applied, output().times(applied).get(0)), Map.of(), List.of());
  }

  Round upgrade(int version) {
    String change =
        scenario == Scenario.LARGE_RESCALE
            ? JobManifest.replace(
                "/spec/job/parallelism", IntNode.valueOf(version % 2 == 1 ? 2 : 4))
            : JobManifest.relabel(version);
    Round round = disturb(() -> patch(change));
    if (scenario == Scenario.LARGE_WIDE) {
      System.out.printf(
          "%s: its TaskManagers have received %s MB%n",
          name,
          pods("taskmanager").stream().map(pod -> Lab.receivedBytes(pod) / 1_000_000).toList());
    }
    return round;
  }

  /**
   * Applies a bad version, and waits until the operator has dealt with it and the good one writes.
   * Empty if the operator leaves the bad version in place; the job is then deleted.
   */
  Optional<Round> badUpgrade(int version) {
    Instant applied = Instant.now();
    ObjectNode job = setup.manifest(apiVersion, name, storage()).withObject("/spec/job");
    job.withArray("/args").set(1, name + "-bad" + version);
    scenario.addMistake(job);
    patch(JobManifest.replace("/spec/job", job));
    Instant deadline = applied.plus(UNDO_PATIENCE);
    Waiting.until(
        name + " has refused or undone it",
        SLOWLY,
        () -> hasUndone() || Instant.now().isAfter(deadline));
    if (!hasUndone()) {
      System.out.printf(
          "%s: %d s after the change it has not undone it, and its status is %s%n",
          name,
          UNDO_PATIENCE.toSeconds(),
          get(collection() + "/" + name).at("/status/lifecycleState").asText());
      delete();
      return Optional.empty();
    }
    awaitStatus("has one cluster", status -> true);
    Instant dealtWith = Instant.now();
    Waiting.until(name + " writes again", QUICKLY, () -> !output().times(dealtWith).isEmpty());
    awaitCheckpointAfter(dealtWith);
    List<Instant> records = output().times(applied.minusSeconds(2));
    return Optional.of(new Round(Output.longestGap(records), Map.of(), records));
  }

  private boolean hasUndone() {
    JsonNode resource = get(collection() + "/" + name);
    JsonNode status = resource.path("status");
    return status.path("observedGeneration").equals(resource.at("/metadata/generation"))
        && (status.path("lifecycleState").asText().equals("ROLLED_BACK")
            || status.path("reason").asText().equals("StateIncompatible"));
  }

  Round drainNodeOf(String component) {
    String node = pod(component).getSpec().getNodeName();
    Round round = disturb(() -> Lab.drain(node));
    Lab.uncordon(node);
    return round;
  }

  /** Powers the JobManager's node off, and deletes it. */
  Round loseNode() {
    Round round = disturb(() -> Lab.remove(pod("jobmanager").getSpec().getNodeName()));
    Lab.addNode();
    return round;
  }

  Round freeze(String component) {
    return disturb(() -> Lab.freeze(pod(component)));
  }

  private Pod pod(String component) {
    return pods(component).get(0);
  }

  private List<Pod> pods(String component) {
    return client.pods().withLabel("app", name).withLabel("component", component).list().getItems();
  }

  Round deleteJobManager() {
    return disturb(
        () -> client.pods().withLabel("app", name).withLabel("component", "jobmanager").delete());
  }

  /**
   * Deletes the job, and fails if its output shows that a figure was bought with a promise.
   *
   * @return how many records it wrote again
   */
  int finish() {
    delete();
    Ledger ledger = Ledger.read(output().directory());
    boolean mayRepeat = scenario != Scenario.SAVEPOINT && scenario != Scenario.WIDE;
    if (!ledger.lost().isEmpty()
        || !ledger.wrongTotals().isEmpty()
        || ledger.hasOverlappingRuns()
        || (!mayRepeat && !ledger.repeated().isEmpty())) {
      throw new IllegalStateException("The output of " + name + " is not intact:\n" + ledger);
    }
    return ledger.repeated().size();
  }

  private void delete() {
    client.genericKubernetesResources(apiVersion, "FlinkDeployment").withName(name).delete();
    Waiting.until(
        name + " is gone",
        SLOWLY,
        () -> pods().isEmpty() && client.raw(collection() + "/" + name) == null);
  }

  private Round disturb(Runnable action) {
    int files = output().files();
    Instant since = Instant.now().minusSeconds(5);
    action.run();
    Waiting.until(name + " writes again", QUICKLY, () -> output().files() > files);
    settle();
    List<Instant> records = output().times(since);
    Output.Gap gap = Output.longestGap(records);
    if (scenario.hasLargeState()) {
      // The output goes on with the first task that is restored, and the gap ends with the last.
      gap = new Output.Gap(gap.from(), output().lastStart());
    }
    return new Round(gap, scenario.upgrades() ? steps(gap) : Map.of(), records);
  }

  /** Waits until the operator is content, only the job's own pods are left, and it checkpoints. */
  private void settle() {
    Instant writing = Instant.now();
    Waiting.pause(Duration.ofSeconds(2));
    awaitStatus(
        "is at rest",
        status ->
            status.path("lifecycleState").asText().equals("STABLE")
                && status.at("/jobStatus/state").asText().equals("RUNNING"));
    awaitCheckpointAfter(writing);
  }

  /**
   * Waits until the status is of the newest spec and as wanted, and one cluster's pods are left.
   */
  private void awaitStatus(String what, Predicate<JsonNode> wanted) {
    Waiting.until(
        name + " " + what,
        SLOWLY,
        () -> {
          JsonNode resource = get(collection() + "/" + name);
          JsonNode status = resource.path("status");
          return status.path("observedGeneration").equals(resource.at("/metadata/generation"))
              && wanted.test(status)
              && pods().size() == 1 + scenario.taskManagers;
        });
  }

  private void patch(String jsonPatch) {
    client
        .genericKubernetesResources(apiVersion, "FlinkDeployment")
        .withName(name)
        .patch(PatchContext.of(PatchType.JSON), jsonPatch);
  }

  private void awaitCheckpointAfter(Instant time) {
    Waiting.until(
        name + " checkpoints",
        SLOWLY,
        () ->
            flink("/checkpoints").at("/latest/completed/trigger_timestamp").asLong()
                > time.toEpochMilli());
  }

  private Map<String, Duration> steps(Output.Gap gap) {
    JsonNode run = get(collection() + "/" + name).at("/status/current");
    JsonNode launch = run.path("launch");
    if (!launch.at("/steps/endedAt").isTextual()) {
      return Map.of();
    }
    JsonNode states = flink("").path("timestamps");
    Instant ended = Instant.parse(launch.at("/steps/endedAt").asText());
    Instant released = Instant.parse(launch.path("releasedAt").asText());
    Instant received = Instant.ofEpochMilli(states.path("INITIALIZING").asLong());
    Instant running = Instant.ofEpochMilli(states.path("RUNNING").asLong());
    Map<String, Duration> steps = new LinkedHashMap<>();
    steps.put("stop the old job", Duration.between(gap.from(), ended));
    steps.put("fence and locate", Duration.between(ended, released));
    steps.put("release and submit", Duration.between(released, received));
    steps.put("Flink initializes the job", Duration.between(received, running));
    steps.put("Flink deploys and restores", Duration.between(running, gap.to()));
    Instant proven = Instant.parse(run.at("/progress/provenAt").asText());
    steps.put("after the gap, until a checkpoint is seen", Duration.between(gap.to(), proven));
    return steps;
  }

  private JsonNode flink(String path) {
    String jobId = get(collection() + "/" + name).at("/status/jobStatus/jobId").asText();
    try {
      return get(
          "/api/v1/namespaces/"
              + client.getNamespace()
              + "/services/"
              + name
              + "-rest:rest/proxy/jobs/"
              + jobId
              + path);
    } catch (KubernetesClientException notYet) {
      return MissingNode.getInstance();
    }
  }

  private List<Pod> pods() {
    return client.pods().list().getItems().stream()
        .filter(pod -> pod.getMetadata().getName().startsWith(name + "-"))
        .toList();
  }

  private JsonNode get(String path) {
    String body = client.raw(path);
    return body == null
        ? MissingNode.getInstance()
        : client.getKubernetesSerialization().unmarshal(body, JsonNode.class);
  }

  private String collection() {
    return "/apis/" + apiVersion + "/namespaces/" + client.getNamespace() + "/flinkdeployments";
  }

  private String storage() {
    return client.getNamespace() + "/" + name + "-" + starts;
  }

  private Output output() {
    return new Output(setup.data().resolve(storage()).resolve("output"));
  }
}
