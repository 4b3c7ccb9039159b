package dev.baton.operator.simulation;

import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * One operator process's informers for one namespace. Each kind has its own watch, which lags by
 * itself but never goes backwards.
 */
final class Caches {
  private final World world;
  private final BiConsumer<HasMetadata, HasMetadata> onEvent;
  private final Map<Class<?>, Watch> watches = new HashMap<>();

  private static final class Watch {
    final Map<String, HasMetadata> objects = new LinkedHashMap<>();

    /** When the last event arrives. No later one may overtake it. */
    long busyUntil;
  }

  /**
   * Lists everything afresh.
   *
   * @param onEvent is given an object as it was and as it is, either of which may be null
   */
  Caches(World world, BiConsumer<HasMetadata, HasMetadata> onEvent) {
    this.world = world;
    this.onEvent = onEvent;
    world.api.all().stream().filter(Caches::watched).forEach(this::store);
  }

  <T> T get(Class<T> type, String name) {
    return type.cast(watch(type).objects.get(name));
  }

  @SuppressWarnings("unchecked") // Each watch holds only the type that it is filed under.
  <T> List<T> list(Class<T> type) {
    return new ArrayList<>((Collection<T>) watch(type).objects.values());
  }

  /** The objects of one kind that carry a resource's name. */
  <T> Stream<T> ownedBy(String name, Class<T> type) {
    List<T> found = new ArrayList<>();
    for (HasMetadata object : watch(type).objects.values()) {
      if (name.equals(ApiServer.label(object, Labels.INSTANCE))) {
        found.add(type.cast(object));
      }
    }
    return found.stream();
  }

  /** The SDK shows a dependent resource's writes before their events arrive. */
  void ownWrite(HasMetadata object) {
    if (!(object instanceof CustomResource)
        && watched(object)
        && isNewer(object, version(object))) {
      store(object);
    }
  }

  void watchEvent(HasMetadata before, HasMetadata after, long version) {
    HasMetadata object = after != null ? after : before;
    if (!watched(object)) {
      return;
    }
    Watch watch = watch(object.getClass());
    watch.busyUntil = Math.max(watch.busyUntil, world.time.now() + world.faults.lag());
    world.time.after(
        watch.busyUntil - world.time.now(),
        () -> {
          if (isNewer(object, version)) {
            if (after == null) {
              watch.objects.remove(ApiServer.name(object));
            } else {
              store(after);
            }
          }
          onEvent.accept(before, after);
        });
  }

  private boolean isNewer(HasMetadata object, long version) {
    HasMetadata cached = watch(object.getClass()).objects.get(ApiServer.name(object));
    return cached == null || version(cached) < version;
  }

  /** Like the operator's cache, it holds a StatefulSet without its template. */
  private void store(HasMetadata object) {
    HasMetadata kept = object;
    if (object instanceof StatefulSet whole) {
      StatefulSet lean = Copies.of(whole);
      lean.getSpec().setTemplate(null);
      lean.getSpec().setSelector(null);
      kept = lean;
    }
    watch(object.getClass()).objects.put(ApiServer.name(object), kept);
  }

  private Watch watch(Class<?> type) {
    return watches.computeIfAbsent(type, key -> new Watch());
  }

  private static boolean watched(HasMetadata object) {
    return object instanceof CustomResource || ApiServer.label(object, Labels.MANAGED_BY) != null;
  }

  private static long version(HasMetadata object) {
    return Long.parseLong(object.getMetadata().getResourceVersion());
  }
}
