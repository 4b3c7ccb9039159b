package dev.baton.operator.metrics;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;

/** Makes the series whose names begin with {@code baton_job_}, and their values. */
final class JobSeries {
  private JobSeries() {}

  static GaugeSnapshot.Builder gauge(String name, String help) {
    return GaugeSnapshot.builder().name("baton_job_" + name).help(help);
  }

  static CounterSnapshot.Builder counter(String name, String help) {
    return CounterSnapshot.builder().name("baton_job_" + name).help(help);
  }

  static GaugeDataPointSnapshot value(Labels labels, double value) {
    return new GaugeDataPointSnapshot(value, labels, null);
  }

  static CounterDataPointSnapshot count(Labels labels, double value) {
    return new CounterDataPointSnapshot(value, labels, null, 0);
  }
}
