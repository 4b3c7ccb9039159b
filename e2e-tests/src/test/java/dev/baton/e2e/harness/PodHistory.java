package dev.baton.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every set of Flink's and submitters' pods that a namespace has had, from a watch: polling would
 * miss some.
 */
public final class PodHistory implements AutoCloseable {
  private final Map<String, Pod> present = new LinkedHashMap<>();
  private final Map<String, Pod> ever = new LinkedHashMap<>();
  private final List<List<Pod>> moments = new ArrayList<>();
  private final Watch watch;
  private @Nullable WatcherException broken;

  PodHistory(String namespace) {
    watch =
        Cluster.client()
            .pods()
            .inNamespace(namespace)
            .withLabel("app.kubernetes.io/managed-by", "baton")
            .withoutLabel("app.kubernetes.io/component", "sweeper")
            .watch(
                new Watcher<>() {
                  @Override
                  public void eventReceived(
                      Action action, io.fabric8.kubernetes.api.model.Pod pod) {
                    var mapper = Cluster.client().getKubernetesSerialization();
                    note(action, new Pod(mapper.convertValue(pod, JsonNode.class)));
                  }

                  @Override
                  public void onClose(WatcherException cause) {
                    synchronized (PodHistory.this) {
                      broken = cause;
                    }
                  }
                });
  }

  private synchronized void note(Watcher.Action action, Pod pod) {
    if (action == Watcher.Action.DELETED) {
      present.remove(pod.uid());
    } else {
      ever.put(pod.uid(), pod);
      if (present.put(pod.uid(), pod) == null) {
        moments.add(List.copyOf(present.values()));
      }
    }
  }

  /** Every pod so far, in the order of creation, as it was last seen. */
  public synchronized List<Pod> all() {
    requireComplete();
    return List.copyOf(ever.values());
  }

  /** The most values of a property, such as the cluster, that one name's pods had at one time. */
  public synchronized long mostAtOnce(Function<Pod, String> property) {
    requireComplete();
    return moments.stream()
        .flatMap(
            pods ->
                pods.stream()
                    .collect(
                        Collectors.groupingBy(
                            pod -> pod.label("app.kubernetes.io/instance"),
                            Collectors.mapping(property, Collectors.toSet())))
                    .values()
                    .stream())
        .mapToLong(values -> values.size())
        .max()
        .orElse(0);
  }

  private void requireComplete() {
    if (broken != null) {
      throw new IllegalStateException("the watch on pods broke off", broken);
    }
  }

  @Override
  public void close() {
    watch.close();
  }
}
