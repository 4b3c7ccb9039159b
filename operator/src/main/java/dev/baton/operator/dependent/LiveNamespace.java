package dev.baton.operator.dependent;

import dev.baton.operator.render.NamespaceView;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a namespace from the API server. An instance serves one rendering. */
final class LiveNamespace implements NamespaceView {
  private final KubernetesClient client;
  private final String name;
  private @Nullable ObjectMeta metadata;

  LiveNamespace(KubernetesClient client, String name) {
    this.client = client;
    this.name = name;
  }

  @Override
  public ObjectMeta metadata() {
    if (metadata == null) {
      metadata =
          read(client.namespaces().withName(name))
              .map(Namespace::getMetadata)
              .orElseGet(ObjectMeta::new);
    }
    return metadata;
  }

  @Override
  public List<String> accessModes(String claim) {
    return claim.isBlank()
        ? List.of()
        : read(client.persistentVolumeClaims().inNamespace(name).withName(claim))
            .map(found -> found.getSpec().getAccessModes())
            .orElse(List.of());
  }

  @Override
  public Optional<String> rootCaUid() {
    return Optional.ofNullable(
            client.configMaps().inNamespace(name).withName("kube-root-ca.crt").get())
        .map(found -> found.getMetadata().getUid());
  }

  /**
   * Jobs must still recover if an administrator has not granted these rights. Any other failure
   * ends the pass, because a pod's template is written only once.
   */
  private static <T> Optional<T> read(Resource<T> resource) {
    try {
      return Optional.ofNullable(resource.get());
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
