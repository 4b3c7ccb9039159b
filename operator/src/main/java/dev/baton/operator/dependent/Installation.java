package dev.baton.operator.dependent;

import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.remote.Tokens;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What this installation of Baton gives the jobs' pods.
 *
 * @param id the UID of the operator's key Secret, which no copy of it in another cluster has
 * @param jobAccount the chart's account for jobs, if the operator is to give it rights
 */
public record Installation(
    Tokens tokens,
    String id,
    Supplier<byte[]> submitterJar,
    Supplier<byte[]> guardJar,
    @Nullable JobAccount jobAccount) {

  /**
   * Marks that only a resource of this kind, in this Kubernetes cluster, can have. One outlasts the
   * namespace, and the other outlasts Baton's installation.
   */
  List<String> marks(KubernetesClient client, Owner owner) {
    ConfigMap ofNamespace =
        client.configMaps().inNamespace(owner.namespace()).withName("kube-root-ca.crt").get();
    return Stream.concat(
            Stream.of(id),
            Stream.ofNullable(ofNamespace).map(found -> found.getMetadata().getUid()))
        .map(
            uid ->
                Ids.hex(uid + "/" + (owner.session() == null ? "" : "session/" + owner.session())))
        .toList();
  }
}
