package dev.baton.cli.job;

import dev.baton.cli.manifest.Document;
import dev.baton.operator.observe.spec.ConfigMapData;
import dev.baton.operator.observe.spec.ContentSource;
import dev.baton.operator.revision.Contents;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Optional;

/**
 * The ConfigMaps as they will be once some manifests have been applied. Secrets are not read, and
 * so count as unchanged.
 *
 * @param manifests those of the namespace
 */
public record PlannedContents(KubernetesClient client, String namespace, List<Document> manifests)
    implements ContentSource {
  /** Takes those of the documents that belong to the namespace. */
  public static PlannedContents of(
      KubernetesClient client, String namespace, List<Document> documents) {
    return new PlannedContents(
        client,
        namespace,
        documents.stream()
            .filter(
                each ->
                    namespace.equals(
                        each.namespace().isEmpty() ? client.getNamespace() : each.namespace()))
            .toList());
  }

  @Override
  public Optional<ConfigMapData> configMap(String name) {
    return fromManifests(name)
        .or(
            () ->
                Optional.ofNullable(client.configMaps().inNamespace(namespace).withName(name).get())
                    .map(ConfigMapData::of));
  }

  public Optional<ConfigMapData> fromManifests(String name) {
    KubernetesSerialization json = client.getKubernetesSerialization();
    return manifests.stream()
        .filter(manifest -> manifest.kind().equals("ConfigMap") && manifest.name().equals(name))
        .reduce((earlier, later) -> later)
        .map(manifest -> ConfigMapData.of(json.convertValue(manifest.json(), ConfigMap.class)));
  }

  /** Those of the named Secrets that the manifests hold, each as secret/NAME. */
  public List<String> secretsAmong(List<String> names) {
    return manifests.stream()
        .filter(manifest -> manifest.kind().equals("Secret") && names.contains(manifest.name()))
        .map(manifest -> Contents.secret(manifest.name()))
        .toList();
  }

  @Override
  public Optional<String> secretDigest(String name) {
    return Optional.empty();
  }
}
