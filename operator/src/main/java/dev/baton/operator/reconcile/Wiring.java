package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.api.config.Defaults;
import dev.baton.operator.decide.Decider;
import dev.baton.operator.dependent.Installation;
import dev.baton.operator.metrics.JobMetrics;
import dev.baton.operator.observe.node.NodeBoard;
import dev.baton.operator.observe.poll.PollContext;
import dev.baton.operator.observe.session.SessionBoard;
import dev.baton.operator.remote.FlinkCommands;
import dev.baton.operator.remote.FlinkTls;
import dev.baton.operator.remote.Http;
import dev.baton.operator.remote.HttpFlinkCommands;
import dev.baton.operator.remote.HttpFlinkQueries;
import dev.baton.operator.remote.HttpSubmitterClient;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.IndexedResourceCache;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;

/**
 * What the reconcilers of all resources share. They reach Kubernetes, Flink, the submitters and the
 * clock only through this, so that the simulator can run them over fakes.
 *
 * @param background runs the calls to Kubernetes that no pass waits for, in their order
 * @param podCalls runs those about pods, which must not queue behind the events of a whole fleet
 */
public record Wiring(
    KubernetesClient client,
    PollContext polling,
    FlinkCommands flink,
    SessionBoard sessions,
    NodeBoard nodes,
    DecisionFunction decider,
    Executor background,
    Executor podCalls,
    Defaults defaults,
    Installation installation,
    Set<IndexedResourceCache<? extends FlinkResource>> jobCaches,
    UpgradeLimiter turns,
    JobMetrics jobMetrics) {

  /** Where the chart mounts operator.flinkTlsSecret. */
  private static final Path FLINK_TLS = Path.of("/etc/baton-flink-tls");

  public static Wiring of(
      KubernetesClient client,
      InstantSource clock,
      Installation installation,
      Defaults defaults,
      UpgradeLimiter turns,
      MeterRegistry meters) {
    var timer = new ScheduledThreadPoolExecutor(2, daemons("baton-remote"));
    timer.setRemoveOnCancelPolicy(true);
    Http http = new Http(timer, Duration.ofSeconds(8), new FlinkTls(FLINK_TLS), meters);
    PollContext polling =
        new PollContext(
            clock,
            timer,
            new HttpFlinkQueries(http, clock),
            new HttpSubmitterClient(http),
            installation.tokens());
    return new Wiring(
        client,
        polling,
        new HttpFlinkCommands(http),
        new SessionBoard(),
        new NodeBoard(clock),
        Decider::decide,
        Executors.newSingleThreadExecutor(daemons("baton-events")),
        Executors.newFixedThreadPool(4, daemons("baton-pods")),
        defaults,
        installation,
        ConcurrentHashMap.newKeySet(),
        turns,
        new JobMetrics(meters, clock));
  }

  InstantSource clock() {
    return polling.clock();
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
