package dev.baton.operator.simulation;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Copies of Kubernetes objects, as deep as anyone edits them: the metadata, and the fields of the
 * spec. A copy by way of JSON or of a builder would take most of the simulator's time.
 */
final class Copies {
  private static final Map<Class<?>, List<Field>> FIELDS = new HashMap<>();

  private Copies() {}

  static <T extends HasMetadata> T of(T original) {
    T copy = shallow(original);
    ObjectMeta metadata = shallow(original.getMetadata());
    metadata.setLabels(new LinkedHashMap<>(metadata.getLabels()));
    metadata.setAnnotations(new LinkedHashMap<>(metadata.getAnnotations()));
    metadata.setFinalizers(new ArrayList<>(metadata.getFinalizers()));
    metadata.setOwnerReferences(new ArrayList<>(metadata.getOwnerReferences()));
    copy.setMetadata(metadata);
    if (copy instanceof StatefulSet set) {
      set.setSpec(shallow(set.getSpec()));
    } else if (copy instanceof Service service) {
      service.setSpec(shallow(service.getSpec()));
    }
    return copy;
  }

  @SuppressWarnings("unchecked") // The copy has the class of its original.
  private static <T> T shallow(T original) {
    try {
      T copy = (T) original.getClass().getConstructor().newInstance();
      for (Field field : FIELDS.computeIfAbsent(original.getClass(), Copies::fields)) {
        field.set(copy, field.get(original));
      }
      return copy;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static List<Field> fields(Class<?> type) {
    List<Field> fields =
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
            .flatMap(each -> Stream.of(each.getDeclaredFields()))
            .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0)
            .toList();
    fields.forEach(field -> field.setAccessible(true));
    return fields;
  }
}
