package dev.baton.bench.fleet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.api.status.AutoscalerState;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Purpose;
import dev.baton.bench.Footprint;
import dev.baton.bench.JobManifest;
import dev.baton.bench.Samples;
import dev.baton.bench.Waiting;
import dev.baton.operator.reconcile.LenientReading;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Arguments: the number of deployments, the directory with the API server's kubeconfigs, and
 * whether the jobs are autoscaled.
 */
public final class Fleet {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final int STARTING_AT_ONCE = 100;
  private static final int SAMPLE = 20;
  private static final int PER_NAMESPACE = 50;
  private static final int PATCHES_AT_ONCE = 8;

  private final KubernetesClient client;
  private final List<String> names;
  private final OperatorProcess operator;
  private final StandInNode node;
  private final Roster roster;
  private final boolean autoscaled;
  private int version;

  private Fleet(int count, Path work, boolean autoscaled) throws IOException {
    this.autoscaled = autoscaled;
    client =
        new KubernetesClientBuilder()
            .withKubernetesSerialization(LenientReading.serialization())
            .build();
    names = IntStream.range(0, count).mapToObj(i -> "job-" + i).toList();
    operator = new OperatorProcess(work);
    StandInFlink flink = new StandInFlink();
    flink.serve();
    node = new StandInNode(client, flink);
    node.start();
    roster = new Roster(client);
  }

  @SuppressWarnings(
      "CatchAndPrintStackTrace") // The stand-ins' threads would keep a failed run alive.
  public static void main(String[] args) {
    try {
      Fleet fleet =
          new Fleet(Integer.parseInt(args[0]), Path.of(args[1]), Boolean.parseBoolean(args[2]));
      fleet.operator.start();
      fleet.start();
      fleet.rest();
      fleet.fail();
      fleet.editUnderStrain();
      fleet.restart();
      fleet.changeAll();
      System.out.printf(
          "memory: the operator's RSS was never above %d MiB%n", fleet.operator.peakMebibytes());
      System.exit(0);
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private void start() {
    Instant began = Instant.now();
    for (int i = 0; i < names.size(); i++) {
      int least = i - STARTING_AT_ONCE;
      await("more are ready", () -> roster.count(Roster::ready) >= least);
      String namespace = "team-" + i / PER_NAMESPACE;
      if (i % PER_NAMESPACE == 0) {
        client
            .resource(
                new NamespaceBuilder().withNewMetadata().withName(namespace).endMetadata().build())
            .create();
      }
      ObjectNode manifest = JobManifest.of("flink.baton.dev/v1beta1", names.get(i), names.get(i));
      if (autoscaled) {
        manifest.withObject("/spec/flinkConfiguration").put("job.autoscaler.enabled", "true");
      }
      client.raw(
          "/apis/flink.baton.dev/v1beta1/namespaces/" + namespace + "/flinkdeployments",
          "POST",
          manifest.toString());
    }
    awaitRest();
    System.out.printf(
        "start: %d deployments are ready after %d s, and %d s of the operator's processor time%n",
        names.size(),
        Duration.between(began, Instant.now()).toSeconds(),
        operator.footprint().processorTime().toSeconds());
  }

  /** For longer than the minute in which every resource has a pass. */
  private void rest() {
    if (autoscaled) {
      await("all are measured", () -> roster.count(Fleet::isBalanced) == names.size());
    }
    Waiting.pause(Duration.ofSeconds(10));
    long requests = requests();
    if (requests == 0) {
      throw new IllegalStateException("The API server has counted none of the operator's requests");
    }
    Duration before = operator.footprint().processorTime();
    Duration period = Duration.ofSeconds(65);
    Waiting.pause(period);
    Footprint after = operator.footprint();
    System.out.printf(
        Locale.ROOT,
        "rest: %d requests to the API server in %d s, %.2f cores, RSS %d MiB%n",
        requests() - requests,
        period.toSeconds(),
        (double) after.processorTime().minus(before).toMillis() / period.toMillis(),
        after.residentMebibytes());
  }

  private static boolean isBalanced(FlinkDeployment deployment) {
    Autoscaling autoscaling = deployment.statusOrNew().autoscaling();
    return autoscaling != null && autoscaling.state() == AutoscalerState.BALANCED;
  }

  private void fail() {
    Samples noticed =
        failJobs(names.subList(0, SAMPLE), deployment -> !deployment.statusOrNew().ready());
    System.out.println("failed jobs are noticed in: " + noticed);
    awaitRest();
  }

  /** A fleet too small for 200 that hang has half of its own do so. */
  private void editUnderStrain() {
    int hanging = Math.min(200, names.size() / 2);
    List<String> crawling = names.subList(hanging, hanging + Math.min(50, names.size() / 4));
    List<String> others = names.subList(hanging + crawling.size(), names.size());
    names.subList(0, hanging).forEach(name -> jobManager(name).hangs = true);
    for (String name : crawling) {
      jobManager(name).crawls = true;
      patch(name, "[{\"op\":\"add\",\"path\":\"/spec/job/savepointTriggerNonce\",\"value\":1}]");
    }
    await(
        "the strain shows",
        () ->
            roster.count(
                        deployment ->
                            "JobManagerUnreachable".equals(deployment.statusOrNew().reason()))
                    == hanging
                && crawling.stream().noneMatch(name -> jobManager(name).savepoints.isEmpty()));
    List<CompletableFuture<Duration>> edits = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      edits.add(edit(others.get(i % others.size())));
      Waiting.pause(Duration.ofSeconds(1));
    }
    Samples acted = all(edits);
    System.out.printf(
        "edits are acted on, while %d JobManagers hang and %d savepoints crawl, in: %s; 99th percentile %s s%n",
        hanging, crawling.size(), acted, Samples.seconds(acted.percentile(99)));
    names.subList(0, hanging).forEach(name -> jobManager(name).hangs = false);
    crawling.forEach(name -> jobManager(name).crawls = false);
    awaitRest();
  }

  /**
   * It is current once it has polled every JobManager, and seen the edits made while it was down.
   */
  private void restart() throws IOException {
    List<Integer> attempts = sequences();
    operator.kill();
    List<String> edited = names.subList(names.size() - SAMPLE, names.size());
    edited.forEach(
        name ->
            patch(
                name,
                "[{\"op\":\"add\",\"path\":\"/spec/job/restartPolicy\",\"value\":\"OnFailure\"}]"));
    Waiting.until(
        "the edits show", POLL, () -> roster.count(Roster::ready) == names.size() - SAMPLE);
    Instant began = Instant.now();
    operator.start();
    await(
        "it is current",
        () ->
            roster.count(Roster::ready) == names.size()
                && names.stream().allMatch(name -> jobManager(name).polledAt.isAfter(began)));
    Duration took = Duration.between(began, Instant.now());
    Waiting.pause(Duration.ofSeconds(20));
    List<Integer> after = sequences();
    System.out.printf(
        "restart: current after %s s; %d jobs restarted%n",
        Samples.seconds(took),
        IntStream.range(0, names.size())
            .filter(i -> !attempts.get(i).equals(after.get(i)))
            .count());
  }

  /**
   * Follows the change until 200 are through, and has jobs at the end of the queue fail meanwhile.
   */
  private void changeAll() {
    version++;
    ExecutorService editors = Executors.newFixedThreadPool(PATCHES_AT_ONCE);
    names.stream()
        .map(
            name ->
                CompletableFuture.runAsync(
                    () -> patch(name, JobManifest.relabel(version)), editors))
        .toList()
        .forEach(CompletableFuture::join);
    editors.shutdown();
    await(
        "all have been seen",
        () ->
            roster.count(
                    deployment ->
                        deployment.statusOrNew().observedGeneration()
                            == deployment.getMetadata().getGeneration())
                == names.size());
    long waiting =
        roster.count(deployment -> "WaitingForTurn".equals(deployment.statusOrNew().reason()));
    Samples recovered =
        failJobs(
            names.subList(names.size() - 5, names.size()),
            deployment ->
                deployment.statusOrNew().current() != null
                    && deployment.statusOrNew().current().attempt().purpose() == Purpose.RECOVERY);
    await("200 are upgraded", () -> roster.count(Roster::ready) >= Math.min(200, names.size()));
    System.out.printf(
        "change to all: at most %d upgrades in flight (the limit is %d), %d said that they wait; failed jobs among those were released again in: %s%n",
        roster.mostDoubled(), operator.maxConcurrentUpgrades(), waiting, recovered);
  }

  private Samples failJobs(List<String> victims, Predicate<FlinkDeployment> reaction) {
    List<CompletableFuture<Duration>> times = new ArrayList<>();
    for (String name : victims) {
      times.add(roster.time(name, reaction));
      jobManager(name).state = "FAILED";
    }
    return all(times);
  }

  private CompletableFuture<Duration> edit(String name) {
    long generation = roster.get(name).getMetadata().getGeneration();
    CompletableFuture<Duration> time =
        roster.time(name, deployment -> deployment.statusOrNew().observedGeneration() > generation);
    patch(name, JobManifest.relabel(++version));
    return time;
  }

  private Samples all(List<CompletableFuture<Duration>> times) {
    await("all are seen", () -> times.stream().allMatch(CompletableFuture::isDone));
    return new Samples(times.stream().map(CompletableFuture::join).toList());
  }

  private void patch(String name, String patch) {
    client.resource(roster.get(name)).patch(PatchContext.of(PatchType.JSON), patch);
  }

  private List<Integer> sequences() {
    return names.stream().map(name -> roster.get(name).statusOrNew().sequence()).toList();
  }

  private StandInFlink.JobManager jobManager(String name) {
    FlinkDeployment deployment = roster.get(name);
    return node.jobManager(
        deployment.getMetadata().getUid(),
        Objects.requireNonNull(deployment.statusOrNew().current()).attempt().cluster());
  }

  private void awaitRest() {
    await(
        "all are at rest",
        () -> roster.count(Roster::ready) == names.size() && node.pods() == 2 * names.size());
  }

  private void await(String what, BooleanSupplier condition) {
    Waiting.until(
        what, POLL, () -> operator.footprint().residentMebibytes() > 0 && condition.getAsBoolean());
  }

  /** All but watches, as the API server counts them for the operator's FlowSchema. */
  private long requests() {
    return (long)
        client
            .raw("/metrics")
            .lines()
            .filter(
                line ->
                    line.startsWith(
                        "apiserver_flowcontrol_dispatched_requests_total{flow_schema=\"baton\""))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
            .sum();
  }
}
