package dev.baton.operator.dependent;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.List;

/**
 * Holds pods and StatefulSets without the parts that Baton never reads, which are most of a fleet's
 * memory.
 */
final class LeanCache<R extends HasMetadata> extends BasicItemStore<R> {
  LeanCache() {
    super(Cache::metaNamespaceKeyFunc);
  }

  @Override
  public R put(String key, R object) {
    if (object instanceof StatefulSet set) {
      set.getSpec().setTemplate(null);
      set.getSpec().setSelector(null);
    } else if (object instanceof Pod pod) {
      PodSpec whole = pod.getSpec();
      PodSpec lean = new PodSpec();
      lean.setNodeName(whole.getNodeName());
      lean.setReadinessGates(whole.getReadinessGates());
      lean.setContainers(whole.getContainers().stream().map(LeanCache::lean).toList());
      lean.setInitContainers(whole.getInitContainers().stream().map(LeanCache::lean).toList());
      pod.setSpec(lean);
      pod.getStatus()
          .getContainerStatuses()
          .forEach(container -> container.setVolumeMounts(List.of()));
    }
    return super.put(key, object);
  }

  private static Container lean(Container whole) {
    Container lean = new Container();
    lean.setName(whole.getName());
    lean.setPorts(whole.getPorts().stream().filter(port -> "rest".equals(port.getName())).toList());
    lean.setResources(whole.getResources());
    lean.setRestartPolicy(whole.getRestartPolicy());
    return lean;
  }
}
