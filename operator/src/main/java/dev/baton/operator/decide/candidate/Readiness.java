package dev.baton.operator.decide.candidate;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.cluster.Obstacles;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.hosting.ClusterStates;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.BuiltJob;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SubmitterState;

/** Waits for the candidate's submitter and cluster, and warms them up. */
public final class Readiness {
  private Readiness() {}

  /** Is done once the candidate is as ready as it can be while another job runs. */
  public static Verdict besideOldJob(Draft draft) {
    Candidate candidate = draft.candidate();
    if (candidate.recreate()) {
      return candidate.obstacle() == null ? Verdict.done() : waitFor(draft, "the submitter");
    }
    return clusterIsReady(draft) && candidate.obstacle() == null
        ? warmUp(draft)
        : waitForCluster(draft);
  }

  /** Whether the JobManager runs, and enough TaskManagers have registered with it. */
  public static boolean clusterIsReady(Draft draft) {
    ClusterView cluster = draft.clusterView(draft.candidate().attempt());
    return cluster.flink() instanceof FlinkView.Overview overview
        && Hosting.of(draft).hasSlots(overview)
        && !ClusterStates.candidateIsReserved(draft)
        && cluster.jobManagerProcess() != null;
  }

  /** Has a throw-away job run on a cluster that is ready, so that the real one starts quickly. */
  public static Verdict warmUp(Draft draft) {
    SubmitterState.WarmUp progress = BuiltJob.of(draft).submitter().warmUp();
    if (progress == SubmitterState.WarmUp.DONE) {
      return Verdict.done();
    }
    if (progress == SubmitterState.WarmUp.NONE) {
      draft.send(
          new Action.WarmUp(draft.candidate().attempt().number(), Hosting.of(draft).slotsToWarm()));
    }
    return waitFor(draft, "the TaskManagers to warm up");
  }

  public static Verdict waitForMain(Draft draft) {
    return waitFor(draft, "the submitter to run main()");
  }

  public static Verdict waitForCluster(Draft draft) {
    return waitFor(draft, Hosting.of(draft).missingPart());
  }

  /** Whether the candidate can still change between starting beside the old job and after it. */
  public static boolean strategyIsOpen(Draft draft) {
    Attempt attempt = draft.candidate().attempt();
    boolean hasNewCluster = attempt.cluster() == attempt.number();
    return draft.jobActive()
        && hasNewCluster
        && Hosting.of(draft).ownsPods()
        && draft.candidateState() == CandidateState.UNCHECKED;
  }

  /** Says what the candidate waits for, and drops one that takes too long for no known cause. */
  private static Verdict waitFor(Draft draft, String what) {
    Candidate candidate = draft.candidate();
    if (candidate.obstacle() != null) {
      return Verdict.waitingIn(Phase.PREPARING, blocked(draft, candidate.obstacle()));
    }
    String awaited = Hosting.of(draft).withLocation(what);
    return StartUp.timedOut(draft, candidate.waitingSince())
        ? CandidateFailures.notComingUp(
            draft, Reason.NOT_READY_IN_TIME, StartUp.timeoutMessage(draft, awaited))
        : StartUp.waitingFor(awaited);
  }

  private static Report blocked(Draft draft, StartProblem obstacle) {
    Report report = Obstacles.report(draft, obstacle);
    boolean oldJobMayHoldTheRoom =
        Obstacles.lacksRoom(obstacle) && draft.jobActive() && Hosting.of(draft).ownsPods();
    if (!report.stalled() || !oldJobMayHoldTheRoom) {
      return report;
    }
    return report.and(
        draft.candidate().recreate()
            ? "Even a recreation needs room for the submitter, which checks the new version before the job is stopped."
            : "If the new pods fit once the old ones are gone, set spec.upgrade.strategy to Recreate.");
  }
}
