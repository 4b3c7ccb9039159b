package dev.baton.operator.dependent;

import dev.baton.api.spec.PlainJson;
import dev.baton.operator.render.Exposure;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How objects of one kind are kept in order. An object in order costs no write, whatever defaults
 * the API server has filled in.
 *
 * @param inOrder compares the actual object with the desired one
 * @param repaired gives what to write; the actual object is null on creation, and a copy otherwise
 */
record UpdatePolicy<R extends HasMetadata>(
    BiPredicate<R, R> inOrder, BiFunction<@Nullable R, R, R> repaired) {
  /** The generation that a StatefulSet had after Baton last wrote it. Any edit raises it. */
  static final String GENERATION = "flink.baton.dev/generation";

  private static final KubernetesSerialization JSON = PlainJson.SHARED;

  /** For what cannot be edited: Jobs and revision records. */
  static <R extends HasMetadata> UpdatePolicy<R> createOnly() {
    return new UpdatePolicy<>(
        UpdatePolicy::labelled, (actual, desired) -> actual == null ? desired : actual);
  }

  static UpdatePolicy<ConfigMap> configMaps() {
    return new UpdatePolicy<>(
        (actual, desired) -> labelled(actual, desired) && sameFiles(actual, desired),
        (actual, desired) -> {
          if (actual == null) {
            return desired;
          }
          actual.setData(desired.getData());
          actual.setBinaryData(desired.getBinaryData());
          return actual;
        });
  }

  static boolean beyondRepair(ConfigMap actual, ConfigMap desired) {
    return Boolean.TRUE.equals(actual.getImmutable()) && !sameFiles(actual, desired);
  }

  private static boolean sameFiles(ConfigMap actual, ConfigMap desired) {
    return actual.getData().equals(desired.getData())
        && actual.getBinaryData().equals(desired.getBinaryData());
  }

  static UpdatePolicy<Service> services() {
    return new UpdatePolicy<>(
        (actual, desired) -> decorated(actual, desired) && routing(actual).equals(routing(desired)),
        (actual, desired) -> {
          if (actual == null) {
            return desired;
          }
          actual.getSpec().setSelector(desired.getSpec().getSelector());
          decorate(actual, desired);
          // Kubernetes keeps a node port that is left out, and drops it with the type.
          actual.getSpec().setPorts(desired.getSpec().getPorts());
          actual.getSpec().setType(desired.getSpec().getType());
          actual
              .getSpec()
              .setPublishNotReadyAddresses(desired.getSpec().getPublishNotReadyAddresses());
          return actual;
        });
  }

  static UpdatePolicy<Ingress> ingresses() {
    return new UpdatePolicy<>(
        (actual, desired) ->
            decorated(actual, desired)
                && actual.getSpec().getRules().equals(desired.getSpec().getRules())
                && actual.getSpec().getTls().equals(desired.getSpec().getTls())
                && Objects.equals(
                    actual.getSpec().getIngressClassName(), ingressClass(actual, desired)),
        (actual, desired) -> {
          if (actual == null) {
            return desired;
          }
          decorate(actual, desired);
          actual.setSpec(
              desired.getSpec().edit().withIngressClassName(ingressClass(actual, desired)).build());
          return actual;
        });
  }

  /** Kubernetes gives an Ingress that names no class the default one. */
  private static @Nullable String ingressClass(Ingress actual, Ingress desired) {
    String asked = desired.getSpec().getIngressClassName();
    return asked != null ? asked : actual.getSpec().getIngressClassName();
  }

  static UpdatePolicy<PodDisruptionBudget> disruptionBudgets() {
    return new UpdatePolicy<>(
        (actual, desired) ->
            labelled(actual, desired) && actual.getSpec().equals(desired.getSpec()),
        (actual, desired) ->
            actual == null ? desired : actual.edit().withSpec(desired.getSpec()).build());
  }

  /**
   * Whether it has the labels and annotations that the spec gives, and none that it gave earlier.
   */
  private static boolean decorated(HasMetadata actual, HasMetadata desired) {
    Map<String, String> annotations = actual.getMetadata().getAnnotations();
    return labelled(actual, desired)
        && annotations.entrySet().containsAll(desired.getMetadata().getAnnotations().entrySet())
        && Objects.equals(
            annotations.get(Exposure.GIVEN_KEYS),
            desired.getMetadata().getAnnotations().get(Exposure.GIVEN_KEYS));
  }

  /** Leaves alone what others have added, such as a cloud's controller. */
  private static void decorate(HasMetadata actual, HasMetadata desired) {
    ObjectMeta metadata = actual.getMetadata();
    String given = metadata.getAnnotations().remove(Exposure.GIVEN_KEYS);
    for (String key : given == null ? new String[0] : given.split(" ", -1)) {
      if (key.startsWith("label:")) {
        metadata.getLabels().remove(key.substring("label:".length()));
      } else {
        metadata.getAnnotations().remove(key);
      }
    }
    metadata.getAnnotations().putAll(desired.getMetadata().getAnnotations());
  }

  /** A template is written again only after an edit, so a newer Baton leaves it as it is. */
  static UpdatePolicy<StatefulSet> statefulSets() {
    return new UpdatePolicy<>(
        (actual, desired) ->
            labelled(actual, desired)
                && !edited(actual)
                && actual.getSpec().getReplicas().equals(desired.getSpec().getReplicas()),
        (actual, desired) -> {
          if (actual == null) {
            desired.getMetadata().getAnnotations().put(GENERATION, "1");
            return desired;
          }
          boolean rescaled =
              !actual.getSpec().getReplicas().equals(desired.getSpec().getReplicas());
          long generation = actual.getMetadata().getGeneration();
          // One that is only kept or scaled to zero comes from the cache, without a template.
          boolean reverted = edited(actual) && desired.getSpec().getTemplate() != null;
          if (reverted) {
            actual.getSpec().setTemplate(JSON.clone(desired.getSpec().getTemplate()));
            actual.getSpec().setUpdateStrategy(desired.getSpec().getUpdateStrategy());
            actual.getSpec().setOrdinals(desired.getSpec().getOrdinals());
          }
          actual
              .getMetadata()
              .getAnnotations()
              .put(GENERATION, String.valueOf(rescaled || reverted ? generation + 1 : generation));
          actual.getSpec().setReplicas(desired.getSpec().getReplicas());
          return actual;
        });
  }

  static boolean labelled(HasMetadata actual, HasMetadata desired) {
    return actual
        .getMetadata()
        .getLabels()
        .entrySet()
        .containsAll(desired.getMetadata().getLabels().entrySet());
  }

  private static boolean edited(StatefulSet set) {
    String written = set.getMetadata().getAnnotations().getOrDefault(GENERATION, "");
    return !written.matches("\\d{1,18}")
        || set.getMetadata().getGeneration() > Long.parseLong(written);
  }

  private static List<Object> routing(Service service) {
    List<String> ports =
        service.getSpec().getPorts().stream()
            .map(
                port ->
                    port.getName()
                        + ":"
                        + port.getPort()
                        + ":"
                        + (port.getTargetPort() == null
                            ? port.getPort()
                            : port.getTargetPort().getValue()))
            .toList();
    return List.of(
        String.valueOf(service.getSpec().getType()),
        service.getSpec().getSelector(),
        ports,
        Boolean.TRUE.equals(service.getSpec().getPublishNotReadyAddresses()));
  }
}
