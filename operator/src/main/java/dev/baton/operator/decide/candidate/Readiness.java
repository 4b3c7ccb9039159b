package dev.baton.operator.decide.candidate;

import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.hosting.KeptCluster;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SubmitterState;
import java.util.Objects;
import java.util.stream.Stream;

/** Waits for the candidate's submitter and cluster, and warms them up. */
public final class Readiness {
  private Readiness() {}

  /** Waits until the candidate is as ready as it can be while another job runs. */
  public static Verdict besideOldJob(Draft draft) {
    CandidateDraft candidate = draft.candidate();
    if (candidate.recreate()) {
      return candidate.isBlocked() ? waitFor(draft, "the submitter") : Verdict.done();
    }
    boolean ready = clusterIsReady(draft);
    // On a kept cluster the warm-up goes ahead of the first heartbeats. Flink holds it back until
    // the TaskManagers have registered.
    boolean canWarmUp = ready || (candidate.keepsCluster() && KeptCluster.allRun(draft));
    if (!canWarmUp || candidate.isBlocked()) {
      return waitForCluster(draft);
    }
    Verdict warmUp = warmUp(draft);
    return ready || !warmUp.isDone() ? warmUp : waitForCluster(draft);
  }

  /** Whether the JobManager runs, and enough TaskManagers have registered with it. */
  public static boolean clusterIsReady(Draft draft) {
    ClusterView cluster = StartUp.view(draft);
    boolean hasSlots =
        cluster.flink() instanceof FlinkView.Overview overview
            ? Hosting.of(draft).hasSlots(overview)
            : draft.candidate().keepsCluster() && KeptCluster.allAreHeard(draft);
    return hasSlots && !StartUp.isReserved(draft) && cluster.jobManagerProcess() != null;
  }

  /** Has a throw-away job run on a cluster that is ready, so that the real one starts quickly. */
  public static Verdict warmUp(Draft draft) {
    SubmitterState.WarmUp progress = draft.candidate().builtJob().submitter().warmUp();
    if (progress == SubmitterState.WarmUp.DONE) {
      return Verdict.done();
    }
    if (progress == SubmitterState.WarmUp.NONE) {
      draft.send(warmUpRequest(draft));
    }
    return waitFor(draft, "the TaskManagers to warm up");
  }

  /**
   * An undo only uploads its jars, since its cluster is warm or its job is needed at once. A failed
   * warm-up drops a change, but never a repair.
   */
  private static Action warmUpRequest(Draft draft) {
    CandidateDraft candidate = draft.candidate();
    Hosting hosting = Hosting.of(draft);
    int attempt = candidate.attempt().number();
    if (!(candidate.hasNewCluster() || candidate.keepsCluster())
        || candidate.attempt().purpose().undoes()) {
      return Action.WarmUp.ofJarsOnly(attempt);
    }
    boolean decisive = hosting.ownsPods() && !candidate.goal().repairs();
    return new Action.WarmUp(
        attempt,
        hosting.slotsToWarm(),
        decisive && draft.job().isHealthy(),
        decisive && draft.policy().keepsState() && sharesItsDirectories(draft),
        candidate.keepsCluster() ? Ids.warmUp(candidate.attempt().jobId()) : null);
  }

  /** Whether the spec means all pods to see the same state directories. */
  private static boolean sharesItsDirectories(Draft draft) {
    RevisionView revision = draft.revision(draft.candidate().attempt().version());
    SubmitterState.Graph graph = draft.candidate().builtJob().graph();
    return revision != null
        && Stream.of(graph.checkpointDirectory(), graph.stopDirectory())
            .filter(Objects::nonNull)
            .noneMatch(revision.mounts()::isLocalToPods);
  }

  public static Verdict waitForMain(Draft draft) {
    return waitFor(draft, "the submitter to run main()");
  }

  public static Verdict waitForCluster(Draft draft) {
    return waitFor(draft, Hosting.of(draft).missingPart());
  }

  /** Whether the candidate can still change between starting beside the old job and after it. */
  public static boolean strategyIsUndecided(Draft draft) {
    return draft.job().isActive()
        && draft.candidate().hasNewCluster()
        && Hosting.of(draft).ownsPods()
        && !draft.candidate().isChecked();
  }

  /** Says what the candidate waits for, and drops one that takes too long for no known cause. */
  private static Verdict waitFor(Draft draft, String what) {
    StartProblem problem = draft.newCluster().startProblem();
    return problem != null
        ? Verdict.waitingIn(Phase.PREPARING, blocked(draft, problem))
        : StartUp.waitWithinLimit(draft, Hosting.of(draft).withLocation(what));
  }

  private static Report blocked(Draft draft, StartProblem problem) {
    Report report = StartProblems.report(draft, problem);
    boolean oldJobMayHoldTheRoom =
        StartProblems.lacksRoom(problem) && draft.job().isActive() && Hosting.of(draft).ownsPods();
    if (!report.stalled() || !oldJobMayHoldTheRoom) {
      return report;
    }
    return report.and(
        draft.candidate().recreate()
            ? "Even a recreation needs room for the submitter, which checks the new version before the job is stopped."
            : "If the new pods fit once the old ones are gone, set spec.upgrade.strategy to Recreate.");
  }
}
