package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.OptionKeys;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import java.time.Duration;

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
      addStartup(main, probe);
      if (main.getLivenessProbe() == null) {
        // After the heartbeat's timeout the TaskManagers have given the JobManager up, so a restart
        // costs nothing more.
        long seconds =
            spec.options()
                .duration(OptionKeys.HEARTBEAT_TIMEOUT)
                .map(Duration::toSeconds)
                .orElse(0L);
        main.setLivenessProbe(
            probe
                .withTimeoutSeconds(5)
                .withPeriodSeconds(5)
                .withFailureThreshold((int) Math.min(Math.max(10, seconds / 5), Integer.MAX_VALUE))
                .withTerminationGracePeriodSeconds(1L)
                .build());
      }
    }
  }

  /** The kernel answers for a frozen process, so the operator looks at its heartbeats too. */
  static void addToTaskManager(Container main) {
    ProbeBuilder probe =
        new ProbeBuilder()
            .withTimeoutSeconds(10)
            .withNewTcpSocket()
            .withNewPort("rpc")
            .endTcpSocket();
    addStartup(main, probe);
    if (main.getLivenessProbe() == null) {
      // A restart interrupts the job, so it takes two minutes without an answer.
      main.setLivenessProbe(probe.withPeriodSeconds(10).withFailureThreshold(12).build());
    }
  }

  private static void addStartup(Container main, ProbeBuilder probe) {
    if (main.getStartupProbe() == null) {
      // This probe never gives up. The operator limits how long a start may take, because it can
      // also say why it failed.
      main.setStartupProbe(
          probe.withPeriodSeconds(1).withFailureThreshold(Integer.MAX_VALUE).build());
    }
  }
}
