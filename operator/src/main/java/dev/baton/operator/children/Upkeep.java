package dev.baton.operator.children;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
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
record Upkeep<R extends HasMetadata>(
    BiPredicate<R, R> inOrder, BiFunction<@Nullable R, R, R> repaired) {
  /** The generation that a StatefulSet had after Baton last wrote it. Any edit raises it. */
  static final String GENERATION = "flink.baton.dev/generation";

  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  /** For what cannot be edited: Jobs and revision records. */
  static <R extends HasMetadata> Upkeep<R> createOnly() {
    return new Upkeep<>(Upkeep::labelled, (actual, desired) -> actual == null ? desired : actual);
  }

  static Upkeep<ConfigMap> configMaps() {
    return new Upkeep<>(
        (actual, desired) ->
            labelled(actual, desired)
                && (Boolean.TRUE.equals(actual.getImmutable())
                    || actual.getData().equals(desired.getData())),
        (actual, desired) -> {
          if (actual == null) {
            return desired;
          }
          if (!Boolean.TRUE.equals(actual.getImmutable())) {
            actual.setData(desired.getData());
          }
          return actual;
        });
  }

  static Upkeep<Service> services() {
    return new Upkeep<>(
        (actual, desired) -> labelled(actual, desired) && routing(actual).equals(routing(desired)),
        (actual, desired) -> {
          if (actual == null) {
            return desired;
          }
          actual.getSpec().setSelector(desired.getSpec().getSelector());
          actual.getSpec().setPorts(desired.getSpec().getPorts());
          actual
              .getSpec()
              .setPublishNotReadyAddresses(desired.getSpec().getPublishNotReadyAddresses());
          return actual;
        });
  }

  /** A template is written again only after an edit, so a newer Baton leaves it as it is. */
  static Upkeep<StatefulSet> statefulSets() {
    return new Upkeep<>(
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
          if (edited(actual)) {
            actual.getSpec().setTemplate(JSON.clone(desired.getSpec().getTemplate()));
            actual.getSpec().setUpdateStrategy(desired.getSpec().getUpdateStrategy());
            actual.getSpec().setOrdinals(desired.getSpec().getOrdinals());
          }
          actual
              .getMetadata()
              .getAnnotations()
              .put(
                  GENERATION,
                  String.valueOf(rescaled || edited(actual) ? generation + 1 : generation));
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
        service.getSpec().getSelector(),
        ports,
        Boolean.TRUE.equals(service.getSpec().getPublishNotReadyAddresses()));
  }
}
