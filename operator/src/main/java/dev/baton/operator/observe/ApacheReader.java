package dev.baton.operator.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the Apache operator's resource of the same kind and name, whenever a release may be near.
 */
public final class ApacheReader {
  /**
   * How long an absence is believed once a job has run, so that the passes of a downtime make no
   * call. Before a first start every pass asks, since that answer keeps two jobs from running.
   */
  private static final Duration FRESH = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final Owner owner;
  private Instant absentUntil = Instant.MIN;

  public ApacheReader(KubernetesClient client, Owner owner) {
    this.client = client;
    this.owner = owner;
  }

  public ApacheJob read(Intent intent, FlinkDeploymentStatus status, Instant now) {
    boolean first = status.current() == null && status.session() == null;
    boolean matters =
        status.candidate() != null
            || (first && intent.spec() != null && !intent.policy().suspended());
    if (!matters || (!first && now.isBefore(absentUntil))) {
      return new ApacheJob.Absent();
    }
    ApacheJob job = fetch(first && owner.session() == null);
    if (job instanceof ApacheJob.Absent) {
      absentUntil = now.plus(FRESH);
    }
    return job;
  }

  private ApacheJob fetch(boolean orBlueGreen) {
    try {
      return get(owner.name())
          .map(ApacheJob::of)
          .orElseGet(() -> orBlueGreen ? blueGreen() : new ApacheJob.Absent());
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      // Permissions are checked first, also for a kind that does not exist.
      return client.getApiResources(ApacheJob.API_VERSION) == null
          ? new ApacheJob.Absent()
          : new ApacheJob.Forbidden();
    }
  }

  /** A FlinkBlueGreenDeployment has its job in one FlinkDeployment of each colour. */
  private ApacheJob blueGreen() {
    List<ApacheJob> colours =
        Stream.of("-blue", "-green")
            .flatMap(colour -> get(owner.name() + colour).stream())
            .filter(
                child ->
                    child
                        .at("/metadata/ownerReferences")
                        .findValuesAsText("kind")
                        .contains("FlinkBlueGreenDeployment"))
            .map(ApacheJob::of)
            .toList();
    return colours.isEmpty()
        ? new ApacheJob.Absent()
        : new ApacheJob.BlueGreen(colours.stream().allMatch(ApacheJob.Suspended.class::isInstance));
  }

  private Optional<JsonNode> get(String name) {
    String kind = owner.session() == null ? "FlinkDeployment" : "FlinkSessionJob";
    var type =
        new ResourceDefinitionContext.Builder()
            .withGroup("flink.apache.org")
            .withVersion("v1beta1")
            .withKind(kind)
            .withPlural(kind.toLowerCase(Locale.ROOT) + "s")
            .withNamespaced(true)
            .build();
    return Optional.ofNullable(
            client
                .genericKubernetesResources(type)
                .inNamespace(owner.namespace())
                .withName(name)
                .get())
        .map(found -> client.getKubernetesSerialization().convertValue(found, JsonNode.class));
  }
}
