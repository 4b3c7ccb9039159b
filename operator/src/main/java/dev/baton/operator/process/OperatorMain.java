package dev.baton.operator.process;

import dev.baton.api.FlinkSessionJob;
import dev.baton.api.FlinkStateSnapshot;
import dev.baton.operator.metrics.ApiCalls;
import dev.baton.operator.metrics.ProcessMetrics;
import dev.baton.operator.observation.InformerList;
import dev.baton.operator.reconcile.FlinkDeploymentReconciler;
import dev.baton.operator.reconcile.FlinkSessionJobReconciler;
import dev.baton.operator.reconcile.LenientReading;
import dev.baton.operator.reconcile.ScaleTargetReconciler;
import dev.baton.operator.reconcile.ShallowCloner;
import dev.baton.operator.reconcile.UpgradeLimiter;
import dev.baton.operator.reconcile.Wiring;
import dev.baton.operator.snapshot.FlinkStateSnapshotReconciler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the operator. */
public final class OperatorMain {
  private static final Logger LOG = LoggerFactory.getLogger(OperatorMain.class);

  /** Watches drop and reconnect. Only one that stays down calls for a restart. */
  private static final Duration WATCH_OUTAGE_LIMIT = Duration.ofMinutes(2);

  private static final int WORKERS = 16;

  private final InstantSource clock = InstantSource.system();
  private final AtomicBoolean leads = new AtomicBoolean();
  private volatile @Nullable Operator operator;
  private volatile Instant lastHealthy = clock.instant();

  private OperatorMain() {}

  public static void main(String[] args) {
    // With fewer than three cores, Java would start a thread for every reply of a JobManager.
    System.getProperties().putIfAbsent("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
    // Each idle connection to a JobManager keeps one such buffer.
    System.getProperties().putIfAbsent("jdk.httpclient.bufsize", "4096");
    try {
      new OperatorMain().start(Settings.from(System.getenv()));
    } catch (IOException | RuntimeException e) {
      LOG.error("The operator cannot start", e);
      System.exit(1);
    }
  }

  private void start(Settings settings) throws IOException {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    ProcessMetrics.bind(meters);
    Endpoints.serve(this::alive, this::watching, meters);

    KubernetesClient client =
        new KubernetesClientBuilder()
            .withKubernetesSerialization(LenientReading.serialization())
            .withHttpClientFactory(new ApiTransport())
            .withHttpClientBuilderConsumer(
                http -> http.addOrReplaceInterceptor("metrics", new ApiCalls(meters)))
            .build();
    Preflight preflight = new Preflight(client);
    preflight.problems(settings).forEach(LOG::error);
    Wiring wiring =
        Wiring.of(
            client,
            clock,
            TokenKey.load(client, settings),
            settings.defaults(),
            new UpgradeLimiter(settings.maxConcurrentUpgrades()),
            meters);
    if (preflight.mayWatchNodes()) {
      wiring.nodes().watch(client);
    } else {
      LOG.info(
          "The operator may not watch nodes, so a job leaves a node only once an eviction is asked for.");
    }
    var workers =
        new ThreadPoolExecutor(WORKERS, WORKERS, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    workers.allowCoreThreadTimeOut(true);
    meters.getPrometheusRegistry().register(wiring.jobMetrics());
    Gauge.builder("baton.reconcile.queue", () -> workers.getQueue().size())
        .description("Passes that wait for a worker")
        .register(meters);
    Gauge.builder("baton.upgrades.in.flight", wiring.turns()::inFlight)
        .description("Upgrades that hold a turn")
        .register(meters);
    Gauge.builder("baton.upgrades.waiting", wiring.turns()::waiting)
        .description("Upgrades that wait for a turn")
        .register(meters);
    Gauge.builder("baton.leader", () -> leads.get() || settings.lease() == null ? 1 : 0)
        .description("1 in the replica that reconciles")
        .register(meters);

    Operator started =
        new Operator(
            configuration ->
                configure(configuration.withExecutorService(workers), client, settings));
    started.register(
        new FlinkDeploymentReconciler(wiring, meters), controller -> scope(controller, settings));
    if (client.supports(FlinkSessionJob.class)) {
      started.register(
          new FlinkSessionJobReconciler(wiring, meters), controller -> scope(controller, settings));
    } else {
      LOG.error(
          "The CRD flinksessionjobs.flink.baton.dev is not installed, so session jobs are not run. Install it from the chart, and restart the operator.");
    }
    if (client.supports(FlinkStateSnapshot.class)) {
      // A snapshot does not carry the labels of its job.
      started.register(
          new FlinkStateSnapshotReconciler(client), controller -> watch(controller, settings));
    } else {
      LOG.error(
          "The CRD flinkstatesnapshots.flink.baton.dev is not installed, so no snapshot is taken on request and no old state is deleted. Install it from the chart, and restart the operator.");
    }
    if (preflight.mayWatchHorizontalPodAutoscalers(settings)) {
      started.register(new ScaleTargetReconciler(), controller -> watch(controller, settings));
    }
    started.start();
    operator = started;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> handOverLease(client, settings)));
    LOG.info(
        "Watching FlinkDeployments in {}",
        settings.watchedNamespaces().isEmpty() ? "all namespaces" : settings.watchedNamespaces());
  }

  private static void scope(ControllerConfigurationOverrider<?> controller, Settings settings) {
    controller.withLabelSelector(settings.labelSelector());
    watch(controller, settings);
  }

  private static void watch(ControllerConfigurationOverrider<?> controller, Settings settings) {
    controller.withInformerListLimit(InformerList.PAGE_SIZE);
    if (!settings.watchedNamespaces().isEmpty()) {
      controller.settingNamespaces(settings.watchedNamespaces());
    }
  }

  private void configure(
      ConfigurationServiceOverrider configuration, KubernetesClient client, Settings settings) {
    configuration
        .withKubernetesClient(client)
        .withResourceCloner(new ShallowCloner(client.getKubernetesSerialization()));
    if (settings.lease() != null) {
      configuration.withLeaderElectionConfiguration(
          LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(settings.lease())
              .withLeaseNamespace(settings.namespace())
              .withIdentity(settings.podName())
              .withLeaderCallbacks(
                  new LeaderCallbacks(() -> leads.set(true), () -> leads.set(false), leader -> {}))
              .build());
    }
  }

  /**
   * Releases the lease, so that the next leader need not wait for it to expire. Status is written
   * with optimistic locking, so it is harmless if both run for a moment.
   */
  private static void handOverLease(KubernetesClient client, Settings settings) {
    if (settings.lease() == null) {
      return;
    }
    try {
      var leases = client.leases().inNamespace(settings.namespace());
      var lease = leases.withName(settings.lease()).get();
      if (lease != null && settings.podName().equals(lease.getSpec().getHolderIdentity())) {
        lease.getSpec().setHolderIdentity(null);
        leases.resource(lease).update();
      }
    } catch (KubernetesClientException e) {
      LOG.info("The lease is left to run out: HTTP status {}", e.getCode());
    }
  }

  private boolean watching() {
    Operator running = operator;
    return running != null && running.getRuntimeInfo().allEventSourcesAreHealthy();
  }

  private boolean alive() {
    if (watching()) {
      lastHealthy = clock.instant();
    }
    return clock.instant().isBefore(lastHealthy.plus(WATCH_OUTAGE_LIMIT));
  }
}
