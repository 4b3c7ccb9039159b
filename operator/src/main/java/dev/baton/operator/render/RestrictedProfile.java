package dev.baton.operator.render;

import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.Capabilities;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SeccompProfileBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fills in what the {@code restricted} Pod Security level asks for, wherever the template sets
 * nothing. Other containers keep their images' users: an init container often needs root.
 */
final class RestrictedProfile {
  private RestrictedProfile() {}

  /** Returns whether it chose the main container's user. */
  static boolean apply(PodSpec spec, Container main, PodIdentity identity) {
    var pod = requireNonNullElseGet(spec.getSecurityContext(), PodSecurityContext::new);
    if (pod.getSeccompProfile() == null && identity.namesSeccompProfile()) {
      pod.setSeccompProfile(new SeccompProfileBuilder().withType("RuntimeDefault").build());
    }
    spec.setSecurityContext(pod);

    var own = requireNonNullElseGet(main.getSecurityContext(), SecurityContext::new);
    Long user = inherited(own.getRunAsUser(), pod.getRunAsUser());
    Boolean nonRoot = inherited(own.getRunAsNonRoot(), pod.getRunAsNonRoot());
    boolean root = user == null ? Boolean.FALSE.equals(nonRoot) : user == 0;
    if (root || Boolean.TRUE.equals(own.getPrivileged())) {
      // The image's entrypoint then needs its capabilities, if only to give up root.
      return false;
    }
    if (user == null) {
      own.setRunAsUser(identity.user());
    }
    // A user that the image does not know is in group 0 anyway, and policies refuse an explicit 0.
    if (inherited(own.getRunAsGroup(), pod.getRunAsGroup()) == null && identity.group() != 0) {
      own.setRunAsGroup(identity.group());
    }
    if (nonRoot == null) {
      own.setRunAsNonRoot(true);
    }
    var capabilities = requireNonNullElseGet(own.getCapabilities(), Capabilities::new);
    if (capabilities.getDrop().isEmpty()) {
      capabilities.setDrop(List.of("ALL"));
    }
    own.setCapabilities(capabilities);
    // Kubernetes refuses a container that has SYS_ADMIN and forbids escalation.
    if (own.getAllowPrivilegeEscalation() == null
        && capabilities.getAdd().stream().noneMatch(added -> added.endsWith("SYS_ADMIN"))) {
      own.setAllowPrivilegeEscalation(false);
    }
    main.setSecurityContext(own);
    return user == null;
  }

  private static <T> @Nullable T inherited(@Nullable T container, @Nullable T pod) {
    return container != null ? container : pod;
  }
}
