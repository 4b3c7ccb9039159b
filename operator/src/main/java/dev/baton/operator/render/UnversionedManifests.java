package dev.baton.operator.render;

import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.IngressAddress;
import dev.baton.api.config.RestService;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.IngressSpec;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressPathBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.IngressBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IngressTLS;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that follow the current spec rather than a revision, so that changing them restarts
 * nothing.
 */
public final class UnversionedManifests {

  /**
   * This annotation lists the labels and annotations that came from the spec, so that they can be
   * removed when the spec no longer has them.
   */
  public static final String GIVEN_KEYS = Labels.PREFIX + "given-keys";

  /** The prefix of a label's key in that list. */
  public static final String GIVEN_LABEL = "label:";

  private final Owner owner;
  private final FlinkDeploymentSpec spec;
  private final FlinkOptions options;

  public UnversionedManifests(Owner owner, Revision current) {
    this.owner = owner;
    this.spec = current.spec();
    this.options = current.options();
  }

  /** The Service {@code <name>-rest} of a cluster, with its type, labels and annotations. */
  public Service restService(Service plain) {
    RestService asked = RestService.of(options);
    return plain
        .edit()
        .withMetadata(
            metadata(
                owner.restServiceName(),
                plain.getMetadata().getLabels(),
                asked.labels(),
                asked.annotations()))
        .editSpec()
        .withType(asked.type())
        .withClusterIP(asked.headless() ? "None" : null)
        .endSpec()
        .build();
  }

  public Optional<Ingress> ingress() {
    IngressSpec asked = spec.ingress();
    if (asked == null) {
      return Optional.empty();
    }
    IngressAddress address =
        IngressAddress.of(String.valueOf(asked.template()), owner.namespace(), owner.name());
    return Optional.of(
        new IngressBuilder()
            .withMetadata(
                metadata(owner.name(), Labels.of(owner), asked.labels(), asked.annotations()))
            .withNewSpec()
            .withIngressClassName(unlessEmpty(asked.className()))
            .withTls(
                Stream.ofNullable(asked.tls())
                    .flatMap(List::stream)
                    .map(
                        tls ->
                            new IngressTLS(
                                Objects.requireNonNullElse(tls.hosts(), List.of()),
                                unlessEmpty(tls.secretName())))
                    .toList())
            .addNewRule()
            .withHost(unlessEmpty(address.host()))
            .withNewHttp()
            .withPaths(
                new HTTPIngressPathBuilder()
                    .withPath(unlessEmpty(address.path()))
                    .withPathType("ImplementationSpecific")
                    .withNewBackend()
                    .withNewService()
                    .withName(owner.restServiceName())
                    .withNewPort()
                    .withName("rest")
                    .endPort()
                    .endService()
                    .endBackend()
                    .build())
            .endHttp()
            .endRule()
            .endSpec()
            .build());
  }

  /**
   * Each cluster has its own, so that the pods of a new cluster that never gets ready cannot use up
   * the running job's budget.
   */
  public Optional<PodDisruptionBudget> disruptionBudget(int cluster, String revision) {
    return Optional.ofNullable(spec.podDisruptionBudget())
        .map(
            asked ->
                new PodDisruptionBudgetBuilder()
                    .withMetadata(
                        metadata(
                            owner.clusterName(cluster),
                            Labels.ofCluster(owner, revision, cluster),
                            null,
                            null))
                    .withNewSpec()
                    .withMaxUnavailable(
                        Objects.requireNonNullElseGet(
                            asked.maxUnavailable(), () -> new IntOrString(1)))
                    .withUnhealthyPodEvictionPolicy("AlwaysAllow")
                    .withNewSelector()
                    .addToMatchLabels(Labels.OWNER_UID, owner.uid())
                    .addToMatchLabels(Labels.CLUSTER, Integer.toString(cluster))
                    .addNewMatchExpression()
                    .withKey(Labels.COMPONENT)
                    .withOperator("In")
                    .withValues(Labels.JOB_MANAGER, Labels.TASK_MANAGER)
                    .endMatchExpression()
                    .endSelector()
                    .endSpec()
                    .build());
  }

  private ObjectMeta metadata(
      String name,
      Map<String, String> batonLabels,
      @Nullable Map<String, String> givenLabels,
      @Nullable Map<String, String> givenAnnotations) {
    Map<String, String> labels = new TreeMap<>(Objects.requireNonNullElse(givenLabels, Map.of()));
    Map<String, String> annotations =
        new TreeMap<>(Objects.requireNonNullElse(givenAnnotations, Map.of()));
    String keys =
        Stream.concat(
                labels.keySet().stream().map(key -> GIVEN_LABEL + key),
                annotations.keySet().stream())
            .collect(Collectors.joining(" "));
    if (!keys.isEmpty()) {
      annotations.put(GIVEN_KEYS, keys);
    }
    labels.putAll(batonLabels);
    return new ObjectMetaBuilder()
        .withNamespace(owner.namespace())
        .withName(name)
        .withLabels(labels)
        .withAnnotations(annotations)
        .build();
  }

  private static @Nullable String unlessEmpty(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }
}
