package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.OptionKeys;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ProbeBuilder;

/** The probes that Flink's containers get where the template has none of that kind. */
final class Probes {

  private Probes() {}

  static void addToJobManager(Container main, EffectiveSpec spec) {
    ProbeBuilder probe = new ProbeBuilder().withTimeoutSeconds(10);
    if (spec.restTls() && spec.options().flag(OptionKeys.REST_MUTUAL_TLS).orElse(false)) {
      // The kubelet has no certificate to show.
      probe.withNewTcpSocket().withNewPort("rest").endTcpSocket();
    } else {
      probe
          .withNewHttpGet()
          .withPath("/config")
          .withNewPort("rest")
          .withScheme(spec.restTls() ? "HTTPS" : null)
          .endHttpGet();
    }
    if (spec.options().flag(OptionKeys.STARTUP_PROBE).orElse(true)) {
      add(main, probe);
    }
  }

  static void addToTaskManager(Container main) {
    add(
        main,
        new ProbeBuilder()
            .withTimeoutSeconds(10)
            .withNewTcpSocket()
            .withNewPort("rpc")
            .endTcpSocket());
  }

  private static void add(Container main, ProbeBuilder probe) {
    if (main.getStartupProbe() == null) {
      // This probe never gives up. The operator limits how long a start may take, because it can
      // also say why it failed.
      main.setStartupProbe(
          probe.withPeriodSeconds(1).withFailureThreshold(Integer.MAX_VALUE).build());
    }
    if (main.getLivenessProbe() == null) {
      // A restart interrupts the job, so it takes two minutes without an answer.
      main.setLivenessProbe(probe.withPeriodSeconds(10).withFailureThreshold(12).build());
    }
  }
}
