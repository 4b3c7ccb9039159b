package dev.baton.bench.fleet;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Purpose;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The fleet's resources, as a watch shows them. */
final class Roster {
  private record Awaited(Predicate<FlinkDeployment> condition, CompletableFuture<Instant> seen) {}

  private final Map<String, FlinkDeployment> deployments = new ConcurrentHashMap<>();
  private final Map<String, Awaited> awaited = new ConcurrentHashMap<>();
  private final Set<String> doubled = new HashSet<>();
  private int mostDoubled;

  Roster(KubernetesClient client) {
    client
        .resources(FlinkDeployment.class)
        .inAnyNamespace()
        .inform(
            new ResourceEventHandler<>() {
              @Override
              public void onAdd(FlinkDeployment deployment) {
                saw(deployment);
              }

              @Override
              public void onUpdate(FlinkDeployment old, FlinkDeployment deployment) {
                saw(deployment);
              }

              @Override
              public void onDelete(FlinkDeployment deployment, boolean unknown) {}
            });
  }

  static boolean ready(FlinkDeployment deployment) {
    FlinkDeploymentStatus status = deployment.statusOrNew();
    return status.ready()
        && status.clusters().size() == 1
        && status.observedGeneration() == deployment.getMetadata().getGeneration();
  }

  FlinkDeployment get(String name) {
    return Objects.requireNonNull(deployments.get(name), name);
  }

  long count(Predicate<FlinkDeployment> condition) {
    return deployments.values().stream().filter(condition).count();
  }

  /** How long it takes from now until the condition holds. */
  CompletableFuture<Duration> time(String name, Predicate<FlinkDeployment> condition) {
    Instant start = Instant.now();
    CompletableFuture<Instant> seen = new CompletableFuture<>();
    awaited.put(name, new Awaited(condition, seen));
    return seen.thenApply(at -> Duration.between(start, at));
  }

  /** The most deployments that had two clusters for an upgrade at one moment. */
  synchronized int mostDoubled() {
    return mostDoubled;
  }

  private synchronized void saw(FlinkDeployment deployment) {
    String name = deployment.getMetadata().getName();
    deployments.put(name, deployment);
    FlinkDeploymentStatus status = deployment.statusOrNew();
    if (status.clusters().size() < 2) {
      doubled.remove(name);
    } else if (status.candidate() != null
        && status.candidate().attempt().purpose() == Purpose.UPGRADE) {
      doubled.add(name);
    }
    mostDoubled = Math.max(mostDoubled, doubled.size());
    Awaited waiting = awaited.get(name);
    if (waiting != null && waiting.condition().test(deployment)) {
      awaited.remove(name);
      waiting.seen().complete(Instant.now());
    }
  }
}
