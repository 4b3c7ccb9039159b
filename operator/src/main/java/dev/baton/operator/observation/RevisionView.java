package dev.baton.operator.observation;

import dev.baton.api.config.SharedMounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the decision needs to know of a revision.
 *
 * @param slots the slots of all its TaskManagers
 * @param savepointDirectory its savepoint directory, or else its checkpoint directory
 * @param changedFields the fields in which it differs from the revision that runs
 * @param onDemand whether its job, or its session's jobs, decide how many TaskManagers it has
 * @param program a hash that changes with what the job computes, and not with where or how it runs
 */
public record RevisionView(
    int slots,
    @Nullable String savepointDirectory,
    List<String> changedFields,
    int parallelism,
    int taskManagers,
    boolean onDemand,
    String program,
    SharedMounts mounts,
    TaskManagerSize taskManagerSize) {

  /** What one TaskManager requests. */
  public record TaskManagerSize(double cpu, long memoryBytes) {}

  /** The same revision, for a job to which the autoscaler has given that many slots. */
  public RevisionView scaledTo(int neededSlots) {
    int count = (int) fewestTaskManagersWith(neededSlots);
    return onDemand
        ? new RevisionView(
            count * slotsPerTaskManager(),
            savepointDirectory,
            changedFields,
            neededSlots,
            count,
            true,
            program,
            mounts,
            taskManagerSize)
        : this;
  }

  public int slotsPerTaskManager() {
    return slots / taskManagers;
  }

  /** The TaskManagers that it has when its job needs that many slots. */
  public int taskManagersFor(int neededSlots) {
    return onDemand
        ? Math.max(taskManagers, (int) fewestTaskManagersWith(neededSlots))
        : taskManagers;
  }

  /** The fewest TaskManagers that offer that many slots. It is at least one. */
  public long fewestTaskManagersWith(long neededSlots) {
    return Math.max(1, (neededSlots - 1) / slotsPerTaskManager() + 1);
  }
}
