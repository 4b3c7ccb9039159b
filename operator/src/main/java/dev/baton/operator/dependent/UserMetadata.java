package dev.baton.operator.dependent;

import static dev.baton.operator.render.UnversionedManifests.GIVEN_KEYS;
import static dev.baton.operator.render.UnversionedManifests.GIVEN_LABEL;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;
import java.util.Objects;

/**
 * The labels and annotations that a spec gives to the REST Service or the Ingress. Those that an
 * earlier spec gave are removed. Those that others added, such as a cloud's controller, stay.
 */
final class UserMetadata {
  private UserMetadata() {}

  /** Whether the stored object has the desired annotations, and no key of an earlier spec. */
  static boolean matches(HasMetadata stored, HasMetadata desired) {
    Map<String, String> present = stored.getMetadata().getAnnotations();
    Map<String, String> wanted = desired.getMetadata().getAnnotations();
    return present.entrySet().containsAll(wanted.entrySet())
        && Objects.equals(present.get(GIVEN_KEYS), wanted.get(GIVEN_KEYS));
  }

  /** Removes every key that a spec gave, and adds the desired annotations. */
  static void change(HasMetadata stored, HasMetadata desired) {
    ObjectMeta metadata = stored.getMetadata();
    String given = metadata.getAnnotations().remove(GIVEN_KEYS);
    for (String key : given == null ? new String[0] : given.split(" ", -1)) {
      if (key.startsWith(GIVEN_LABEL)) {
        metadata.getLabels().remove(key.substring(GIVEN_LABEL.length()));
      } else {
        metadata.getAnnotations().remove(key);
      }
    }
    metadata.getAnnotations().putAll(desired.getMetadata().getAnnotations());
  }
}
