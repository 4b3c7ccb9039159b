package dev.baton.operator.metrics;

import static dev.baton.operator.metrics.JobSeries.count;
import static dev.baton.operator.metrics.JobSeries.counter;
import static dev.baton.operator.metrics.JobSeries.gauge;
import static dev.baton.operator.metrics.JobSeries.value;

import dev.baton.api.FlinkResource;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.StatusCondition;
import dev.baton.api.status.Timeline;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The Prometheus series of each resource. They are made for each scrape and registered nowhere, so
 * thousands of jobs cost no memory between scrapes, and a deleted one leaves nothing behind.
 */
public final class JobMetrics implements MultiCollector {
  private static final Duration[] BUCKETS =
      LongStream.of(100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final InstantSource clock;
  private final Map<JobMeter, Labels> meters = new ConcurrentHashMap<>();
  private final Timer downtime;

  public JobMetrics(MeterRegistry registry, InstantSource clock) {
    this.registry = registry;
    this.clock = clock;
    downtime =
        Timer.builder("baton.upgrade.downtime")
            .description("The downtime of upgrades that succeeded")
            .serviceLevelObjectives(BUCKETS)
            .register(registry);
    // A series that began at 1 would hide its first event from rate().
    Timeline.STEPS.forEach(this::step);
  }

  /**
   * Begins the series of a resource.
   *
   * @param newestCheckpoint gives the time of the newest checkpoint on the cluster with that number
   */
  public JobMeter open(FlinkResource resource, IntFunction<Optional<Instant>> newestCheckpoint) {
    JobMeter meter = new JobMeter(this, resource.statusOrNew(), newestCheckpoint);
    meters.put(
        meter,
        Labels.of(
            "namespace",
            resource.getMetadata().getNamespace(),
            "name",
            resource.getMetadata().getName(),
            "kind",
            resource.getKind()));
    return meter;
  }

  void forget(JobMeter meter) {
    meters.remove(meter);
  }

  void recordUpgrade(Timeline upgrade) {
    upgrade.steps().forEach((name, took) -> step(name).record(took));
    upgrade.downtime().ifPresent(downtime::record);
  }

  private Timer step(String name) {
    return Timer.builder("baton.upgrade.step")
        .description("The steps of upgrades that succeeded")
        .tag("step", name)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }

  @Override
  public MetricSnapshots collect() {
    var state = gauge("state", "1, with the condition that holds and its reason");
    var age = gauge("checkpoint_age_seconds", "The age of the newest complete checkpoint");
    var steps = gauge("last_step_seconds", "The steps that led to the present run");
    var lastDowntime = gauge("last_downtime_seconds", "The downtime before the present run");
    var stopped = counter("stopped_seconds", "Time in which the job was meant to run and did not");
    var restarts = counter("restarts", "Recoveries by Baton, and the failovers seen in Flink");
    var upgrades = counter("upgrades", "Upgrades, by how they ended");
    var rollbacks = counter("rollbacks", "Returns to the last good version");
    var rescales = counter("rescales", "Steps of the autoscaler that have reached the job");
    AutoscalerMetrics autoscaler = new AutoscalerMetrics();
    Instant now = clock.instant();
    Map<Labels, JobMeter.Reading> readings = new HashMap<>();
    meters.forEach((meter, job) -> readings.put(job, meter.read(now)));
    readings.forEach(
        (job, reading) -> {
          FlinkDeploymentStatus status = reading.status();
          state.dataPoint(
              value(
                  job.add("state", state(status))
                      .add("reason", Objects.requireNonNullElse(status.reason(), "")),
                  1));
          reading.checkpointAge().ifPresent(old -> age.dataPoint(value(job, seconds(old))));
          if (status.current() != null) {
            Timeline timeline = Timeline.of(status.current());
            timeline
                .steps()
                .forEach(
                    (step, took) -> steps.dataPoint(value(job.add("step", step), seconds(took))));
            timeline
                .downtime()
                .ifPresent(down -> lastDowntime.dataPoint(value(job, seconds(down))));
          }
          if (status.autoscaling() != null) {
            autoscaler.add(job, status.autoscaling());
            rescales.dataPoint(count(job, (double) reading.rescales()));
          }
          if (status.session() == null) {
            stopped.dataPoint(count(job, seconds(reading.stopped())));
            restarts.dataPoint(count(job.add("by", "baton"), (double) reading.recoveries()));
            restarts.dataPoint(count(job.add("by", "flink"), (double) reading.failovers()));
            rollbacks.dataPoint(count(job, (double) reading.rollbacks()));
            for (JobMeter.Result result : JobMeter.Result.values()) {
              upgrades.dataPoint(
                  count(
                      job.add("outcome", result.name().toLowerCase(Locale.ROOT)),
                      reading.upgrades().getOrDefault(result, 0L).doubleValue()));
            }
          }
        });
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    Stream.of(state, age, steps, lastDowntime, stopped, restarts, upgrades, rollbacks, rescales)
        .forEach(series -> all.metricSnapshot(series.build()));
    autoscaler.build().forEach(all::metricSnapshot);
    return all.build();
  }

  private static String state(FlinkDeploymentStatus status) {
    return status.conditions().stream()
        .filter(condition -> condition.status().equals("True"))
        .map(StatusCondition::type)
        .findFirst()
        .orElse(StatusCondition.RECONCILING);
  }

  private static double seconds(Duration duration) {
    return duration.toMillis() / 1000.0;
  }
}
