package dev.baton.operator.decide.goal;

import dev.baton.api.status.StagedState;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.PodView;
import java.time.Duration;
import java.time.Instant;

/**
 * Asks the running job's TaskManagers to compact later while its state is staged, since a
 * compaction replaces the files that have been fetched. That slows the job's reads, so it lasts for
 * a bounded time.
 */
public final class Compactions {
  /**
   * The time that the warm-up gets before staging, and the stop after it. It begins early so that
   * the compactions that are running end before the first round.
   */
  private static final Duration AROUND_STAGING = Duration.ofMinutes(2);

  private Compactions() {}

  public static void update(Draft draft, Goal goal) {
    KnownJob job = draft.job().isHealthy() ? draft.job().inFlink() : null;
    if (job == null) {
      return;
    }
    boolean defer = goal instanceof Goal.Start start && isStagingNear(draft, start);
    // A missed poll of the submitter changes nothing.
    if (defer && (job.details().smallState() || !canStage(draft.candidate()))) {
      return;
    }
    Duration atMost = draft.policy().stagingTimeout().plus(AROUND_STAGING.multipliedBy(2));
    for (PodView pod : draft.clusterView(draft.job().attempt()).taskManagers()) {
      if (pod.defersCompactions() != defer) {
        draft.send(new Action.DeferCompactions(pod.name(), defer ? atMost : null));
      }
    }
  }

  private static boolean isStagingNear(Draft draft, Goal.Start goal) {
    Instant builtAt = draft.candidate().exists() ? draft.candidate().builtAt() : null;
    if (builtAt == null) {
      return false;
    }
    StagedState staged = draft.candidate().stagedState();
    return staged != null
        ? !draft.elapsed(staged.since(), draft.policy().stagingTimeout().plus(AROUND_STAGING))
        : goal.stopsWithState()
            && StopMethods.isWorthStaging(draft, goal)
            && !Promotions.isAwaited(draft, goal)
            && !draft.elapsed(builtAt, AROUND_STAGING);
  }

  private static boolean canStage(CandidateDraft candidate) {
    return candidate.isHoldingJob() && candidate.builtJob().submitter().staging() != null;
  }
}
