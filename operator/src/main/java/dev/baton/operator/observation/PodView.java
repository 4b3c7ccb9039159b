package dev.baton.operator.observation;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One pod.
 *
 * @param process names the process in its main container; null while none runs
 * @param deletionDue when its grace period ends, if it is being deleted
 * @param nodeLost whether Kubernetes has stopped hearing from its node
 */
public record PodView(
    String name,
    String uid,
    Role role,
    @Nullable String node,
    @Nullable String address,
    @Nullable String process,
    @Nullable Instant deletionDue,
    boolean nodeLost) {

  /** What a pod is for. */
  public enum Role {
    JOB_MANAGER,
    TASK_MANAGER,
    SUBMITTER
  }
}
