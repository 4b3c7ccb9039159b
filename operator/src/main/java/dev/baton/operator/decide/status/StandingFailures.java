package dev.baton.operator.decide.status;

import dev.baton.api.status.OpenCluster;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.goal.Promotions;
import dev.baton.operator.decide.job.CheckpointFailures;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Summary;
import java.util.Optional;

/**
 * Reports a failure that still stands in place of the step that is under way. Otherwise the
 * conditions would flap between the two with every retry.
 */
public final class StandingFailures {
  private StandingFailures() {}

  /** The phase always stays that of the step. */
  public static Summary applyTo(Draft draft, Summary step) {
    return new Summary(
        step.phase(),
        withPendingPromotion(draft, mostImportant(draft, step.phase(), step.report())));
  }

  /**
   * A repair or a move that keeps failing never lets the next revision get ready, which may be its
   * cure.
   */
  private static Report withPendingPromotion(Draft draft, Report report) {
    if (draft.isSessionCluster()
        || !(draft.job().hasEnded() || draft.candidate().exists())
        || draft.policy().suspended()
        || !report.isProblem()) {
      return report;
    }
    return Goals.change(draft)
        .filter(change -> Promotions.isAwaited(draft, change) && !draft.candidate().isFor(change))
        .map(
            change ->
                report.and(
                    "Revision "
                        + change.version().revision()
                        + " may not take over yet. "
                        + Promotions.advice(change)))
        .orElse(report);
  }

  private static Report mostImportant(Draft draft, Phase phase, Report step) {
    String invalid = draft.intent().invalid();
    // No edit of the spec helps with a lost node, so nothing may hide the command that does.
    boolean lostNode = step.reason() == Reason.NODE_LOST && step.stalled();
    if (invalid != null) {
      Report report = Report.of(Reason.INVALID_SPEC, Report.sentence(invalid));
      return lostNode ? meanwhile(report, step) : withStateOfJob(draft, report, step);
    }
    if (lostNode) {
      return step;
    }
    if (lacksInitialSnapshot(draft)) {
      return withStateOfJob(draft, InitialState.unavailable(draft), step);
    }
    boolean repairing = draft.candidate().exists() && draft.candidate().goal().repairs();
    boolean retryHasMovedOn =
        draft.candidate().exists()
            && !repairing
            && (draft.candidate().isChecked()
                || draft.candidate().isBlocked()
                || step.stalled()
                || step.reason() == Reason.AWAITING_PROMOTION);
    if (draft.failures().upgrade() != null
        && (!draft.policy().suspended() || draft.onlyChecks())
        && !retryHasMovedOn) {
      return withStateOfJob(draft, Report.of(draft.failures().upgrade()), step);
    }
    if (repairing
        && !draft.candidate().attempt().purpose().relocates()
        && !step.isProblem()
        && draft.failures().recovery() != null
        && !draft.job().isActive()) {
      return Report.of(draft.failures().recovery());
    }
    // These waits may last for days, in which the old job must not look healthy if it is not.
    if (step.reason() == Reason.AWAITING_PROMOTION || step.reason() == Reason.WAITING_FOR_TURN) {
      return CheckpointFailures.report(draft).map(failing -> meanwhile(failing, step)).orElse(step);
    }
    return (draft.candidate().exists() || draft.isSessionCluster())
            && step.isProblem()
            && phase == Phase.PREPARING
        ? withStateOfJob(draft, step, step)
        : step;
  }

  private static boolean lacksInitialSnapshot(Draft draft) {
    return draft.policy().restoring().snapshotName() != null
        && !draft.policy().suspended()
        && !draft.isSessionCluster()
        && Goals.requested(draft).filter(InitialState::unresolved).isPresent();
  }

  /** Adds how the job itself is doing, which is the first thing that a reader wants to know. */
  private static Report withStateOfJob(Draft draft, Report failure, Report step) {
    if (draft.job().isHealthy()) {
      Report running =
          failure.and("Revision " + draft.job().attempt().version().revision() + " keeps running.");
      return CheckpointFailures.report(draft)
          .filter(failing -> failing.reason() != failure.reason())
          .map(failing -> running.and(failing.message()))
          .orElse(running);
    }
    Optional<OpenCluster> serving = draft.session().serving();
    if (serving.isPresent()) {
      return failure.and("Cluster " + serving.get().number() + " keeps running.");
    }
    return !draft.job().exists() || step.reason() == failure.reason()
        ? failure
        : meanwhile(failure, step);
  }

  private static Report meanwhile(Report failure, Report step) {
    return failure.and("Meanwhile: " + step.message());
  }
}
