package dev.baton.bench.autoscale;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.bench.ApacheTuning;
import dev.baton.bench.JobManifest;
import dev.baton.bench.Waiting;
import dev.baton.testjob.load.Arrivals;
import dev.baton.testjob.load.LoadOutput;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One rival's job, from its start to its deletion. */
final class ScaledJob {
  private static final int SLOTS_PER_TASK_MANAGER = 4;
  private static final Duration SECOND = Duration.ofSeconds(1);

  /** A job has no backlog while no record waits longer than this. */
  static final Duration CAUGHT_UP = Duration.ofSeconds(2);

  private static final Duration LONGEST_STEP = Duration.ofHours(1);

  private final KubernetesClient client;
  private final Rival rival;
  private final LoadShape shape;
  private final String storage;
  private final Path arrivals;
  private final Path output;

  /** What a run has left to judge it by. */
  record Run(List<Second> seconds, LoadOutput output) {}

  /**
   * @param data the directory that the pods see as /flink-data
   */
  ScaledJob(KubernetesClient client, Rival rival, LoadShape shape, Path data) {
    this.client = client;
    this.rival = rival;
    this.shape = shape;
    storage = client.getNamespace() + "/" + rival.label();
    arrivals = data.resolve(storage + ".arrivals");
    output = data.resolve(storage).resolve("output");
  }

  Run run() throws IOException {
    // A backlog from the start-up would make the job grow before the measurement.
    Arrivals.append(arrivals, Instant.now(), 1);
    client.raw(
        "/apis/" + rival.apiVersion + "/namespaces/" + client.getNamespace() + "/flinkdeployments",
        "POST",
        manifest().toString());
    Waiting.until(rival.label() + " writes", SECOND, () -> Files.isDirectory(output));
    Arrivals.append(arrivals, Instant.now().plus(SECOND), shape.before());
    Instant start = Instant.now().plus(rival.warmUp);
    for (int second = 0;
        second < shape.length.toSeconds();
        second += LoadShape.SECONDS_PER_CHANGE) {
      Arrivals.append(arrivals, start.plusSeconds(second), shape.at(second));
    }
    List<Integer> slots = new ArrayList<>();
    while (!isOver(slots.size())) {
      Duration early = Duration.between(Instant.now(), start.plusSeconds(slots.size()));
      Waiting.pause(early.isNegative() ? Duration.ZERO : early);
      slots.add(SLOTS_PER_TASK_MANAGER * pods("taskmanager"));
    }
    Arrivals.append(arrivals, Instant.now().plus(SECOND), 0);
    Arrivals all = Arrivals.read(arrivals);
    Waiting.until(
        rival.label() + " has written every record",
        SECOND.multipliedBy(5),
        () -> written().complete() >= all.countAt(System.currentTimeMillis() + 2000));
    client
        .genericKubernetesResources(rival.apiVersion, "FlinkDeployment")
        .withName(rival.label())
        .delete();
    Waiting.until(
        rival.label() + " is gone", SECOND, () -> pods("jobmanager") + pods("taskmanager") == 0);
    LoadOutput written = written();
    return new Run(seconds(start, slots, all, written), written);
  }

  private boolean isOver(int seconds) throws IOException {
    if (seconds < shape.length.toSeconds() || seconds % 30 != 0) {
      return false;
    }
    long arrived =
        Arrivals.read(arrivals).countAt(System.currentTimeMillis() - CAUGHT_UP.toMillis());
    return shape != LoadShape.STEP
        || seconds >= LONGEST_STEP.toSeconds()
        || written().complete() >= arrived;
  }

  private List<Second> seconds(
      Instant start, List<Integer> slots, Arrivals all, LoadOutput written) {
    List<Second> seconds = new ArrayList<>();
    BitSet numbers = new BitSet();
    int next = 0;
    int parallelism = 0;
    for (int second = 0; second < slots.size(); second++) {
      long now = start.plusSeconds(second).toEpochMilli();
      for (; next < written.lines().size() && written.lines().get(next).millis <= now; next++) {
        numbers.set(Math.toIntExact(written.lines().get(next).number));
        parallelism = written.lines().get(next).parallelism;
      }
      long waited = Math.max(0, now - all.timeOf(numbers.nextClearBit(0)));
      seconds.add(new Second(shape.at(second), parallelism, slots.get(second), waited / 1000.0));
    }
    return seconds;
  }

  private ObjectNode manifest() {
    ObjectNode manifest = JobManifest.of(rival.apiVersion, rival.label(), storage);
    // Flink 2.2 ignores the parallelism that the Apache operator gives a job that it starts again.
    manifest.withObject("/spec").put("image", "bench-job:1.20").put("flinkVersion", "v1_20");
    manifest
        .withObject("/spec/job")
        .put("entryClass", "dev.baton.testjob.load.LoadJob")
        .put("parallelism", shape.firstParallelism());
    manifest.withObject("/spec/podTemplate/spec/nodeSelector").put("kubernetes.io/hostname", "lab");
    ArrayNode arguments = manifest.withArray("/spec/job/args");
    arguments.add("--arrivals").add("/flink-data/" + storage + ".arrivals");
    shape.jobArguments().forEach(arguments::add);
    manifest
        .withObject("/spec/flinkConfiguration")
        .put("taskmanager.numberOfTaskSlots", Integer.toString(SLOTS_PER_TASK_MANAGER))
        .put("execution.checkpointing.interval", "10s")
        .put("job.autoscaler.enabled", "true");
    if (rival == Rival.APACHE_TUNED) {
      ApacheTuning.forAutoscaling(manifest.withObject("/spec"));
    }
    return manifest;
  }

  private int pods(String component) {
    return client
        .pods()
        .withLabel("app", rival.label())
        .withLabel("component", component)
        .list()
        .getItems()
        .size();
  }

  private LoadOutput written() {
    try {
      return LoadOutput.read(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
