package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.api.status.FlinkDeploymentStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one resource's status, so that no action is ever taken on an outdated or partial
 * one.
 */
final class StatusStore {
  private final KubernetesClient client;
  private final KubernetesSerialization json;
  private final InstantSource clock;
  private final LastCrdProbe lastProbe;
  private FlinkResource resource;

  /** The last status that no outdated CRD can have pruned; null until the CRD has been probed. */
  private @Nullable FlinkDeploymentStatus intact;

  private boolean crdOutdated;
  private boolean confirmed;

  StatusStore(
      KubernetesClient client,
      InstantSource clock,
      FlinkResource resource,
      LastCrdProbe lastProbe) {
    this.clock = clock;
    this.lastProbe = lastProbe;
    this.client = client;
    this.json = client.getKubernetesSerialization();
    this.resource = resource;
  }

  /** Begins a pass with the newer of the cached resource and the last one that we wrote or read. */
  FlinkResource begin(FlinkResource cached) {
    confirmed = false;
    // Of two equal copies the cache's is kept, since it is held anyway.
    if (version(cached) > version(resource)
        || (version(cached) == version(resource)
            && cached.statusOrNew().equals(stored())
            && specOf(cached).equals(specOf(resource)))) {
      resource = cached;
    }
    return resource;
  }

  /** The status to decide on. */
  FlinkDeploymentStatus status() {
    if (intact == null) {
      // The cached copy may have been read through a CRD that hid some of it.
      long cached = version(resource);
      if (crdOutdated || !lastProbe.isRecent(clock.instant())) {
        probe();
      }
      refresh();
      if (version(resource) != cached) {
        throw new StaleResource();
      }
    } else if (crdOutdated) {
      probe();
      // What the old CRD pruned meanwhile is put back.
      write(intact);
    } else if (!stored().equals(intact)) {
      // A write whose reply was lost, or a read through a CRD that has just lost fields.
      probe();
    }
    crdOutdated = false;
    intact = stored();
    return intact;
  }

  /**
   * The status as it would read back. A message that was cut inside a surrogate pair changes when
   * it is encoded, and that would look as if the CRD had dropped a field.
   */
  FlinkDeploymentStatus storable(FlinkDeploymentStatus status) {
    String text = json.asJson(status);
    String encodable = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    return encodable.equals(text) ? status : json.unmarshal(encodable, FlinkDeploymentStatus.class);
  }

  FlinkDeploymentStatus stored() {
    return resource.statusOrNew();
  }

  /**
   * Checks with a dry run that the CRD can store any status, before a step that later ones must
   * follow.
   */
  void probe() {
    put(FullStatus.sample(), "?dryRun=All&fieldValidation=Strict");
    lastProbe.passed(clock.instant());
  }

  /**
   * Stores the status whole or not at all, locked on the resource version that it was decided on.
   */
  void write(FlinkDeploymentStatus status) {
    resource = put(status, "?fieldValidation=Strict");
    intact = status;
    confirmed = true;
  }

  /** Stores the fields that the CRD knows. No action may follow from such a status. */
  void writeLeniently(FlinkDeploymentStatus status) {
    resource = send(status, "?fieldValidation=Ignore");
  }

  /** A pass that writes no status has checked no lock, so it asks the API server before it acts. */
  void confirm() {
    if (confirmed) {
      return;
    }
    FlinkResource read = resource;
    refresh();
    if (!resource.getMetadata().getGeneration().equals(read.getMetadata().getGeneration())
        || !stored().equals(read.statusOrNew())) {
      throw new StaleResource();
    }
    confirmed = true;
  }

  private FlinkResource put(FlinkDeploymentStatus status, String query) {
    FlinkResource reply;
    try {
      reply = send(status, query);
    } catch (KubernetesClientException e) {
      // 400 names the unknown fields, and 422 the values that the schema does not know.
      if (e.getCode() != HttpURLConnection.HTTP_BAD_REQUEST && e.getCode() != 422) {
        throw e;
      }
      crdOutdated = true;
      lastProbe.failed();
      String detail =
          e.getStatus() == null
              ? "it was refused"
              : e.getStatus().getMessage().replaceFirst("^.*strict decoding error: ", "");
      throw new StatusNotStored(
          resource, detail.length() > 300 ? detail.substring(0, 300) + "…" : detail);
    }
    if (!status.equals(reply.statusOrNew())) {
      crdOutdated = true;
      lastProbe.failed();
      throw new StatusNotStored(resource, "the API server did not keep what was written");
    }
    return reply;
  }

  private FlinkResource send(FlinkDeploymentStatus status, String query) {
    ObjectMeta metadata = resource.getMetadata();
    Map<String, Object> update =
        Map.of(
            "apiVersion",
            resource.getApiVersion(),
            "kind",
            resource.getKind(),
            "status",
            status,
            "metadata",
            new ObjectMetaBuilder()
                .withNamespace(metadata.getNamespace())
                .withName(metadata.getName())
                .withUid(metadata.getUid())
                .withResourceVersion(metadata.getResourceVersion())
                .build());

    String path =
        "/apis/"
            + resource.getApiVersion()
            + "/namespaces/"
            + metadata.getNamespace()
            + "/"
            + resource.getPlural()
            + "/"
            + metadata.getName()
            + "/status";
    try {
      return json.unmarshal(
          client.raw(path + query, "PUT", json.asJson(update)), resource.getClass());
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
      refresh();
      throw new StaleResource();
    }
  }

  private void refresh() {
    FlinkResource live =
        client
            .resources(resource.getClass())
            .inNamespace(resource.getMetadata().getNamespace())
            .withName(resource.getMetadata().getName())
            .get();
    if (live == null || !live.getMetadata().getUid().equals(resource.getMetadata().getUid())) {
      throw new StaleResource();
    }
    resource = live;
  }

  private static Optional<Object> specOf(FlinkResource resource) {
    return Optional.ofNullable(((CustomResource<?, ?>) resource).getSpec());
  }

  private static long version(FlinkResource resource) {
    return Long.parseLong(resource.getMetadata().getResourceVersion());
  }
}
