package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import dev.baton.operator.metrics.JobMeter;
import dev.baton.operator.metrics.JobMetrics;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Beside the decision, since the meter is to follow the statuses that it really makes. */
class JobMetricsTest {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Scene scene = new Scene();
  private final JobMeter meter;

  JobMetricsTest() {
    JobMetrics metrics = new JobMetrics(registry, InstantSource.system());
    registry.getPrometheusRegistry().register(metrics);
    FlinkDeployment resource = new FlinkDeployment();
    resource.setMetadata(new ObjectMetaBuilder().withNamespace("shop").withName("orders").build());
    meter = metrics.open(resource, cluster -> Optional.empty());
    scene.listener = meter::follow;
  }

  @Test
  void anUpgradeIsCountedOnceWithItsDowntime() {
    scene
        .running()
        .apply("v2")
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true)
        .after(Duration.ofMillis(200))
        .stopsWithSavepoint()
        .storageHas(Scene.SAVEPOINT, 2, false)
        .after(Duration.ofMillis(500))
        .flinkSays("RUNNING", 3L)
        .after(Duration.ofHours(1));

    assertThat(value("baton_job_upgrades_total", "succeeded")).isEqualTo(1);
    assertThat(value("baton_job_last_step_seconds", "stop")).isEqualTo(0.2);
    assertThat(value("baton_job_last_downtime_seconds", "")).isEqualTo(0.7);
    assertThat(value("baton_job_stopped_seconds_total", "")).isEqualTo(0.7);
    assertThat(value("baton_upgrade_downtime_seconds_count", "")).isEqualTo(1);
    assertThat(scene.status.current().launch().previousRevision()).isEqualTo("v1");
  }

  @Test
  void upgradesThatDoNotSucceedAreToldApart() {
    scene
        .running()
        .apply("v2")
        .apply("v3")
        .gone(2)
        .candidateIsReady()
        .answers(null, Scene.found("/checkpoints/chk-1", 1, true), null, List.of("no operator"));

    assertThat(value("baton_job_upgrades_total", "superseded")).isEqualTo(1);
    assertThat(value("baton_job_upgrades_total", "failed")).isEqualTo(1);
    assertThat(value("baton_job_stopped_seconds_total", "")).isZero();
    assertThat(registry.scrape())
        .contains("reason=\"StateIncompatible\",state=\"Stalled\"")
        .doesNotContain("state=\"Ready\"");
  }

  @Test
  void aRollbackIsNoRestart() {
    scene
        .upgraded()
        .flinkSays("FAILED", null)
        .gone(2)
        .candidateIsReady()
        .storageHas(Scene.SAVEPOINT, 2, false);

    assertThat(value("baton_job_upgrades_total", "rolled_back")).isEqualTo(1);
    assertThat(value("baton_job_rollbacks_total", "")).isEqualTo(1);
    assertThat(value("baton_job_restarts_total", "baton")).isZero();
  }

  @Test
  void aDeletedResourceLeavesNoSeries() {
    scene
        .running()
        .jobManagerIsDeleted()
        .gone(1)
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true);
    assertThat(value("baton_job_restarts_total", "baton")).isEqualTo(1);

    meter.close();

    assertThat(registry.scrape()).doesNotContain("orders");
  }

  private double value(String name, String label) {
    return registry
        .scrape()
        .lines()
        .filter(
            line ->
                line.startsWith(name) && (label.isEmpty() || line.contains("\"" + label + "\"")))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .findFirst()
        .orElseThrow();
  }
}
