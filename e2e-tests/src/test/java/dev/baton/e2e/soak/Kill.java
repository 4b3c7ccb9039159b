package dev.baton.e2e.soak;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import java.time.Duration;

/** A kill that is due some time into a step, or as soon as the upgrade is past that step. */
record Kill(Victim victim, Means means, Step step, Duration delay) {
  enum Means {
    SIGKILL,
    DELETION
  }

  boolean isDue(Step reached, Duration since) {
    return reached.compareTo(step) > 0 || (reached == step && since.compareTo(delay) >= 0);
  }

  /** False if there is nothing to kill at this instant. */
  boolean strike(Pod pod) {
    return switch (means) {
      case SIGKILL -> Node.killJvmIfAny(pod);
      case DELETION ->
          !Cluster.client()
              .pods()
              .inNamespace(pod.json().at("/metadata/namespace").asText())
              .withName(pod.name())
              .delete()
              .isEmpty();
    };
  }
}
