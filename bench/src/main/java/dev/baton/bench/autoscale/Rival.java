package dev.baton.bench.autoscale;

import java.time.Duration;
import java.util.Locale;

/** An operator, with its defaults or tuned. */
enum Rival {
  BATON("flink.baton.dev/v1beta1", Duration.ofSeconds(45)),
  APACHE_TUNED("flink.apache.org/v1beta1", Duration.ofSeconds(75)),
  APACHE("flink.apache.org/v1beta1", Duration.ofMinutes(21));

  final String apiVersion;

  /** For how long it must have seen the job before it would act. */
  final Duration warmUp;

  Rival(String apiVersion, Duration warmUp) {
    this.apiVersion = apiVersion;
    this.warmUp = warmUp;
  }

  static Rival named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
