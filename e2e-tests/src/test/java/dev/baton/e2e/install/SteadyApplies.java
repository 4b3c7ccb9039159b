package dev.baton.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Sandbox;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends a valid spec through admission, over and over, while something else is done. */
final class SteadyApplies {
  private static final Duration PACE = Duration.ofMillis(100);

  private SteadyApplies() {}

  static void assertNoneRefusedDuring(Sandbox sandbox, Runnable disturbance) {
    var manifest =
        Cluster.client()
            .getKubernetesSerialization()
            .unmarshal(ValidationIT.example(), GenericKubernetesResource.class);
    manifest.getMetadata().setName("never-stored");
    Queue<String> refusals = new ConcurrentLinkedQueue<>();
    AtomicInteger sent = new AtomicInteger();
    ScheduledExecutorService user = Executors.newSingleThreadScheduledExecutor();
    // The usual client would resend a refused request, and so hide it.
    Config config = Config.fromKubeconfig(Cluster.kubeconfig().toFile());
    config.setRequestRetryBackoffLimit(0);

    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
      Runnable apply =
          () -> {
            try {
              client.resource(manifest).inNamespace(sandbox.namespace()).dryRun().create();
            } catch (RuntimeException e) {
              refusals.add(Instant.now() + " " + e);
            }
            sent.incrementAndGet();
          };
      Future<?> applying =
          user.scheduleWithFixedDelay(apply, 0, PACE.toMillis(), TimeUnit.MILLISECONDS);
      Await.until("the first apply", () -> sent.get() > 0);
      disturbance.run();
      int during = sent.get();
      Await.until("applies afterwards", () -> sent.get() > during + 5);
      applying.cancel(false);
      user.shutdown();
      Await.until("the last apply", user::isTerminated);
    } finally {
      user.shutdownNow();
    }
    assertThat(refusals.stream().limit(5))
        .as("%d of %d applies were refused", refusals.size(), sent.get())
        .isEmpty();
  }
}
