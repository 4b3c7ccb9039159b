package dev.baton.operator.render;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a namespace lets pods run as.
 *
 * @param group the primary group
 * @param volumeGroup the group that is given the pod's volumes
 * @param namesSeccompProfile whether a pod must name its seccomp profile itself
 */
record PodIdentity(long user, long group, long volumeGroup, boolean namesSeccompProfile) {
  /**
   * The user and group {@code flink} of the official images.
   *
   * <p>An image with a user of its own runs under this id too, because Pod Security needs a number
   * and Baton does not read images.
   */
  private static final long FLINK = 9999;

  static final PodIdentity OF_THE_IMAGE = new PodIdentity(FLINK, FLINK, FLINK, true);

  /** OpenShift writes a range as {@code first/size} or {@code first-last}. */
  private static final Pattern RANGE = Pattern.compile("([1-9][0-9]{0,9})[/-].*");

  /**
   * On OpenShift, {@code restricted-v2} admits only the namespace's own ids, and adds the seccomp
   * profile, which {@code anyuid} forbids. Where Pod Security demands the profile, no pod could
   * pass under {@code anyuid}, so naming it has OpenShift choose {@code restricted-v2}. Images for
   * OpenShift leave their files to group 0.
   */
  static PodIdentity in(ObjectMeta namespace) {
    boolean restricted =
        "restricted".equals(namespace.getLabels().get("pod-security.kubernetes.io/enforce"));
    return firstOf(namespace, "uid-range")
        .map(
            user ->
                new PodIdentity(
                    user, 0, firstOf(namespace, "supplemental-groups").orElse(user), restricted))
        .orElse(OF_THE_IMAGE);
  }

  private static Optional<Long> firstOf(ObjectMeta namespace, String range) {
    Matcher ids =
        RANGE.matcher(namespace.getAnnotations().getOrDefault("openshift.io/sa.scc." + range, ""));
    return ids.matches() ? Optional.of(Long.valueOf(ids.group(1))) : Optional.empty();
  }
}
