package dev.baton.operator.decide.status;

import dev.baton.api.status.Purpose;
import dev.baton.api.status.Session;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Summary;

/**
 * Reports a failure that still stands in place of the step that is under way. Otherwise the
 * conditions would flap between the two with every retry.
 */
public final class StandingFailures {
  private StandingFailures() {}

  /** The phase always stays that of the step. */
  public static Summary rank(Draft draft, Summary step) {
    return new Summary(step.phase(), mostImportant(draft, step.phase(), step.report()));
  }

  private static Report mostImportant(Draft draft, Phase phase, Report step) {
    String invalid = draft.intent().invalid();
    // No edit gets past a lost node, so nothing may hide the command that does.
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
    boolean repairing = draft.hasCandidate() && Start.of(draft.candidate()).repairs();
    boolean retryHasNews =
        draft.hasCandidate()
            && !repairing
            && (draft.candidateState() == CandidateState.CHECKED
                || draft.candidate().obstacle() != null
                || step.stalled());
    if (draft.upgradeFailure() != null && !draft.policy().suspended() && !retryHasNews) {
      return withStateOfJob(draft, Report.of(draft.upgradeFailure()), step);
    }
    if (repairing
        && draft.candidate().attempt().purpose() != Purpose.MOVE
        && !step.isProblem()
        && draft.recoveryFailure() != null
        && !draft.jobActive()) {
      return Report.of(draft.recoveryFailure());
    }
    return (draft.hasCandidate() || draft.session() != null)
            && step.isProblem()
            && phase == Phase.PREPARING
        ? withStateOfJob(draft, step, step)
        : step;
  }

  private static boolean lacksInitialSnapshot(Draft draft) {
    return draft.policy().restoring().snapshotName() != null
        && !draft.policy().suspended()
        && draft.session() == null
        && Goals.requested(draft).filter(InitialState::unresolved).isPresent();
  }

  /** Adds how the job itself is doing, which is the first thing that a reader wants to know. */
  private static Report withStateOfJob(Draft draft, Report failure, Report step) {
    if (draft.jobHealthy()) {
      return failure.and(
          "Revision " + draft.run().attempt().version().revision() + " keeps running.");
    }
    Session session = draft.session();
    if (session != null && session.serving() != null) {
      return failure.and("Cluster " + session.serving() + " keeps running.");
    }
    return !draft.hasRun() || step.reason() == failure.reason()
        ? failure
        : meanwhile(failure, step);
  }

  private static Report meanwhile(Report failure, Report step) {
    return failure.and("Meanwhile: " + step.message());
  }
}
