package dev.baton.operator.metrics;

import static dev.baton.operator.metrics.JobSeries.gauge;

import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.VertexLoad;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Optional;
import java.util.stream.Stream;

/** The series of one scrape that tell what status.autoscaling tells. */
final class AutoscalerMetrics {
  private final GaugeSnapshot.Builder state =
      gauge("autoscaler_state", "1, with the state of an autoscaled job");
  private final GaugeSnapshot.Builder load =
      gauge("vertex_load", "The share of its time that a vertex's busiest subtask needs");
  private final GaugeSnapshot.Builder backlog =
      gauge("vertex_backlog", "The records that wait for a vertex in the sources");
  private final GaugeSnapshot.Builder parallelism =
      gauge("vertex_parallelism", "The parallelism that a vertex runs with");
  private final GaugeSnapshot.Builder advised =
      gauge("vertex_advised_parallelism", "The parallelism that a vertex should have");

  void add(Labels job, Autoscaling autoscaling) {
    add(state, job.add("state", autoscaling.state().text()), 1);
    for (VertexLoad vertex : autoscaling.vertices()) {
      Labels labels = job.add("vertex", vertex.id()).add("vertex_name", vertex.name());
      add(parallelism, labels, vertex.parallelism());
      add(advised, labels, vertex.advised());
      Optional.ofNullable(vertex.load()).ifPresent(percent -> add(load, labels, percent / 100.0));
      Optional.ofNullable(vertex.backlog())
          .ifPresent(records -> add(backlog, labels, records.doubleValue()));
    }
  }

  private static void add(GaugeSnapshot.Builder gauge, Labels labels, double value) {
    gauge.dataPoint(JobSeries.value(labels, value));
  }

  Stream<GaugeSnapshot> build() {
    return Stream.of(state, load, backlog, parallelism, advised).map(GaugeSnapshot.Builder::build);
  }
}
