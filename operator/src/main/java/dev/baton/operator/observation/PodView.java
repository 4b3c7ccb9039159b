package dev.baton.operator.observation;

import dev.baton.api.pod.EvictionRequest;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One pod.
 *
 * @param process identifies the process in its main container; null while none runs
 * @param deletionDue when its grace period ends, if it is being deleted
 * @param nodeLost whether Kubernetes has stopped hearing from its node
 * @param haCluster the id under which it keeps its jobs, if it is a highly available JobManager
 * @param startedAt when that process was started
 * @param hangs whether it is a TaskManager that its JobManager has not heard from for too long
 * @param defersCompactions whether it is a TaskManager that has been asked to compact later
 */
@RecordBuilder
public record PodView(
    String name,
    String uid,
    Role role,
    @Nullable String node,
    @Nullable String address,
    @Nullable String process,
    @Nullable Instant deletionDue,
    boolean nodeLost,
    @Nullable String haCluster,
    @Nullable Instant startedAt,
    NodeState nodeState,
    @Nullable EvictionRequest eviction,
    @Nullable ProcessExit lastExit,
    boolean hangs,
    boolean defersCompactions)
    implements PodViewBuilder.With {

  /** What a pod is for. */
  public enum Role {
    JOB_MANAGER,
    TASK_MANAGER,
    SUBMITTER
  }
}
