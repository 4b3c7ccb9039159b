package dev.baton.operator.decide.step;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.TaskFailures;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Verdict;

/**
 * Records a standby, which is a second submitter of the version that is about to be replaced. It
 * starts once the new cluster runs, so that it never takes the room that the upgrade itself needs.
 */
public final class StartStandby implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    CandidateDraft candidate = draft.candidate();
    Attempt running = draft.job().attempt();
    // Each candidate gets one standby, which takes the number after its own.
    boolean firstTry =
        draft.clusters().lastNumber() == candidate.attempt().number() && candidate.hasNewCluster();
    if (firstTry
        && !candidate.recreate()
        && couldComeBack(draft, goal)
        && Readiness.clusterIsReady(draft)) {
      int number = draft.clusters().takeNextNumber();
      draft
          .standby()
          .record(
              new Attempt(
                  number,
                  running.cluster(),
                  Ids.job(draft.intent().uid(), number),
                  Purpose.ROLLBACK,
                  running.version()));
    }
    return Verdict.done();
  }

  private static boolean couldComeBack(Draft draft, Start goal) {
    Run run = draft.job().run();
    return goal.purpose() == Purpose.UPGRADE
        && draft.policy().rollback()
        && !run.attempt().version().revision().equals(goal.version().revision())
        && run.proven()
        && TaskFailures.works(draft)
        && Reruns.allowedAfterInterruption(draft)
        && draft.hasRevision(run.attempt().version());
  }
}
