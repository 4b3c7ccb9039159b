package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.api.config.Defaults;
import dev.baton.operator.dependent.Installation;
import dev.baton.operator.metrics.JobMetrics;
import dev.baton.operator.observe.Peers;
import dev.baton.operator.observe.SessionBoard;
import dev.baton.operator.remote.FlinkCommands;
import dev.baton.operator.remote.FlinkQueries;
import dev.baton.operator.remote.FlinkTls;
import dev.baton.operator.remote.Http;
import dev.baton.operator.remote.SubmitterClient;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.IndexedResourceCache;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;

/**
 * What all resources share.
 *
 * @param background runs the calls to Kubernetes that no pass waits for
 */
public record Wiring(
    KubernetesClient client,
    Peers peers,
    FlinkCommands flink,
    Executor background,
    Defaults defaults,
    Installation installation,
    Set<IndexedResourceCache<? extends FlinkResource>> jobCaches,
    UpgradeLimiter turns,
    JobMetrics jobMetrics) {

  /** Where the chart mounts operator.flinkTlsSecret. */
  private static final Path FLINK_TLS = Path.of("/etc/baton-flink-tls");

  public static Wiring of(
      KubernetesClient client,
      Installation installation,
      Defaults defaults,
      UpgradeLimiter turns,
      MeterRegistry meters) {
    var timer = new ScheduledThreadPoolExecutor(2, daemons("baton-remote"));
    timer.setRemoveOnCancelPolicy(true);
    Http http = new Http(timer, Duration.ofSeconds(8), new FlinkTls(FLINK_TLS), meters);
    Peers peers =
        new Peers(
            timer,
            new FlinkQueries(http),
            new SubmitterClient(http),
            installation.tokens(),
            new SessionBoard());
    return new Wiring(
        client,
        peers,
        new FlinkCommands(http),
        Executors.newSingleThreadExecutor(daemons("baton-events")),
        defaults,
        installation,
        ConcurrentHashMap.newKeySet(),
        turns,
        new JobMetrics(meters));
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
