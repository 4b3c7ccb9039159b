package dev.baton.operator.simulation;

import dev.baton.api.FlinkStateSnapshot;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One namespace of the API server: objects with resource versions, finalizers and owners. A stored
 * object is never changed, so that caches can share it.
 */
final class ApiServer {
  private final World world;
  private final Map<Class<?>, Map<String, HasMetadata>> objects = new LinkedHashMap<>();
  private long version;

  ApiServer(World world) {
    this.world = world;
  }

  /** The object as it is stored, or null. */
  <T> T get(Class<T> type, String name) {
    return type.cast(ofType(type).get(name));
  }

  @SuppressWarnings("unchecked") // Each map holds only the type that it is filed under.
  <T> List<T> list(Class<T> type) {
    return new ArrayList<>((Collection<T>) ofType(type).values());
  }

  List<HasMetadata> all() {
    List<HasMetadata> all = new ArrayList<>();
    objects.values().forEach(each -> all.addAll(each.values()));
    return all;
  }

  <T extends HasMetadata> T create(T given) {
    if (ofType(given.getClass()).containsKey(name(given))) {
      throw refusal(HttpURLConnection.HTTP_CONFLICT, name(given) + " already exists");
    }
    T object = Copies.of(given);
    object.getMetadata().setUid(name(object) + "#" + (version + 1));
    object.getMetadata().setCreationTimestamp(world.time.instant().toString());
    object.getMetadata().setGeneration(1L);
    return put(object);
  }

  <T extends HasMetadata> T update(T given) {
    HasMetadata stored = requireVersion(given.getClass(), given.getMetadata());
    T object = Copies.of(given);
    if (object instanceof StatefulSet set && stored instanceof StatefulSet old) {
      set.setStatus(old.getStatus());
      if (!set.getSpec().equals(old.getSpec())) {
        set.getMetadata().setGeneration(old.getMetadata().getGeneration() + 1);
      }
    }
    return put(object);
  }

  /** Returns the stored object, if a write that is locked on this metadata may replace it. */
  <T extends HasMetadata> T requireVersion(Class<T> type, ObjectMeta expected) {
    T stored = get(type, expected.getName());
    if (stored == null) {
      throw refusal(HttpURLConnection.HTTP_NOT_FOUND, expected.getName() + " is not found");
    }
    if (!stored.getMetadata().getResourceVersion().equals(expected.getResourceVersion())) {
      throw refusal(HttpURLConnection.HTTP_CONFLICT, expected.getName() + " has been modified");
    }
    return stored;
  }

  /** Stores a changed copy of an object, as a controller does. */
  <T extends HasMetadata> T edit(T stored, Consumer<T> change) {
    T object = Copies.of(stored);
    change.accept(object);
    return put(object);
  }

  /** Stores an object without any check. The last finalizer takes a deleted object with it. */
  <T extends HasMetadata> T put(T object) {
    object.getMetadata().setNamespace(world.namespace);
    object.getMetadata().setResourceVersion(Long.toString(++version));
    if (object instanceof FlinkStateSnapshot
        && object.isMarkedForDeletion()
        && object.getFinalizers().isEmpty()) {
      remove(object);
    } else {
      changed(ofType(object.getClass()).put(name(object), object), object);
    }
    return object;
  }

  /** An object with a finalizer is only marked as deleted. */
  void delete(HasMetadata object) {
    HasMetadata stored = get(object.getClass(), name(object));
    if (stored != null && stored.getFinalizers().isEmpty()) {
      remove(stored);
    } else if (stored != null && !stored.isMarkedForDeletion()) {
      edit(
          stored, each -> each.getMetadata().setDeletionTimestamp(world.time.instant().toString()));
    }
  }

  /** Removes an object whatever its finalizers, and deletes those that have no other owner. */
  void remove(HasMetadata object) {
    HasMetadata stored = ofType(object.getClass()).remove(name(object));
    if (stored == null) {
      return;
    }
    version++;
    changed(stored, null);
    if (!(stored instanceof io.fabric8.kubernetes.api.model.Pod)) {
      collectGarbage(stored.getMetadata().getUid());
    }
  }

  /** Pods are left to {@link Kubernetes}, which gives them time to end. */
  private void collectGarbage(String ownerUid) {
    for (HasMetadata object : all()) {
      if (object.hasOwnerReferenceFor(ownerUid)
          && !(object instanceof io.fabric8.kubernetes.api.model.Pod)) {
        HasMetadata stored = get(object.getClass(), name(object));
        if (stored != null && stored.getMetadata().getOwnerReferences().size() > 1) {
          edit(stored, each -> each.removeOwnerReference(ownerUid));
        } else {
          delete(object);
        }
      }
    }
  }

  private void changed(HasMetadata before, HasMetadata after) {
    world.operator.watchEvent(world, before, after, version);
    world.kubernetes.objectChanged(before, after);
  }

  private Map<String, HasMetadata> ofType(Class<?> type) {
    return objects.computeIfAbsent(type, key -> new LinkedHashMap<>());
  }

  static String name(HasMetadata object) {
    return object.getMetadata().getName();
  }

  static String label(HasMetadata object, String key) {
    return object.getMetadata().getLabels().get(key);
  }

  static ObjectMeta metadata(String name, String uid) {
    ObjectMeta metadata = new ObjectMeta();
    metadata.setName(name);
    metadata.setUid(uid);
    return metadata;
  }

  static OwnerReference reference(HasMetadata owner) {
    return new OwnerReference(
        owner.getApiVersion(),
        null,
        true,
        owner.getKind(),
        name(owner),
        owner.getMetadata().getUid());
  }

  static KubernetesClientException refusal(int code, String message) {
    return new KubernetesClientException(message, code, null);
  }
}
