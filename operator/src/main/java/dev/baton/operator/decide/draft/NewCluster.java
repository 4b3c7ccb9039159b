package dev.baton.operator.decide.draft;

import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.BringUp;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A cluster that is coming up, and holds no job yet. A job's candidate and a session's next cluster
 * are both one, so that the same steps start either. If none {@link #exists}, nothing else applies.
 */
public interface NewCluster {
  boolean exists();

  /** The goal that it was recorded for. */
  BringUp goal();

  /** Whether it exists, and that goal has a use for it. */
  boolean isFor(Goal goal);

  /** Its number in status.clusters. */
  int cluster();

  /** Whether it starts only after the old cluster has gone. */
  boolean recreate();

  /** Whether a job has been stopped to make room for it. */
  boolean hasCostDowntime();

  /** The time from which its timeout counts. */
  Instant waitingSince();

  /** What keeps its pods from starting. */
  @Nullable StartProblem startProblem();

  default boolean isBlocked() {
    return startProblem() != null;
  }

  void block(StartProblem problem);

  /** Forgets the problem, and starts the timeout again. */
  void unblock();

  /** Changes whether it recreates the old cluster, which also unblocks it. */
  void changeStrategy(boolean recreate);

  void discard();
}
