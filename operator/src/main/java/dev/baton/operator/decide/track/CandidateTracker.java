package dev.baton.operator.decide.track;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.candidate.CandidateFailures;
import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.cluster.Obstacles;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Follows the candidate's pods and its main(), and drops a candidate that cannot succeed. */
public final class CandidateTracker {
  private CandidateTracker() {}

  public static void track(Draft draft) {
    if (draft.hasCandidate() && examine(draft) instanceof Verdict.Drop drop) {
      CandidateFailures.record(draft, drop);
    }
  }

  private static Verdict examine(Draft draft) {
    Attempt attempt = draft.candidate().attempt();
    SubmitterView submitter = draft.submitterView(attempt);
    if (draft.candidate().submitterPod() == null && submitter.pod() != null) {
      draft.bindSubmitter(submitter.pod());
    }
    SubmitterState state = submitter.state();
    if (state != null && state.failure() != null) {
      return submitterFailed(draft, state.failure());
    }
    Verdict nodes = StartUp.requireNodes(draft.clusterView(attempt));
    if (!nodes.isDone()) {
      return nodes;
    }
    if (submitter.ended() != null
        || !Objects.equals(draft.candidate().submitterPod(), submitter.pod())) {
      String how = Objects.requireNonNullElse(submitter.ended(), "its pod was deleted");
      return Verdict.dropAndRetry(
          Reason.SUBMITTER_LOST,
          "The submitter ended before it was released: " + Report.sentence(how));
    }
    if (draft.candidate().builtAt() == null && state != null && state.graph() != null) {
      draft.markBuilt();
    }
    Optional<StartProblem> obstacle = obstacle(draft, submitter);
    if (obstacle.isPresent()) {
      return blocked(draft, Obstacles.firstWording(draft.candidate().obstacle(), obstacle.get()));
    }
    if (draft.candidate().obstacle() != null) {
      draft.unblockCandidate();
    }
    return Verdict.done();
  }

  private static Verdict submitterFailed(Draft draft, SubmitterState.Failure failure) {
    String cause = Report.sentence(failure.message());
    if (failure.kind() == SubmitterState.Failure.Kind.MULTIPLE_JOBS) {
      return Verdict.dropForGood(Reason.MULTIPLE_JOBS, cause);
    }
    if (failure.kind() == SubmitterState.Failure.Kind.UNSUPPORTED_FLINK) {
      return CandidateFailures.notComingUp(draft, Reason.UNSUPPORTED_FLINK, cause);
    }
    if (failure.kind() == SubmitterState.Failure.Kind.STORAGE) {
      return Verdict.dropAndRetry(
          Reason.STORAGE_UNREACHABLE,
          "The new pods cannot write to the state directories: "
              + cause
              + " Check the directories, volumes and credentials.");
    }
    return Verdict.dropAndRetry(
        Reason.PROGRAM_FAILED,
        "The job's main() did not build a job: " + cause + " Check spec.job and the image.");
  }

  private static Optional<StartProblem> obstacle(Draft draft, SubmitterView submitter) {
    PodProblem problem = draft.clusterView(draft.candidate().attempt()).problem();
    if (problem != null) {
      return Optional.of(Obstacles.of(draft, problem));
    }
    SubmitterView.Silence silence = submitter.silence();
    if (silence == null || !draft.elapsed(silence.since(), Timeouts.SUBMITTER_SILENCE)) {
      return Optional.empty();
    }
    return Optional.of(
        Obstacles.of(
            draft,
            Reason.SUBMITTER_UNREACHABLE,
            "The operator cannot reach the submitter's port baton-gate: "
                + Report.sentence(silence.error())
                + " Allow it in the NetworkPolicies and the service mesh."));
  }

  /** A blocked candidate may wait for ever, unless it keeps another version from running. */
  private static Verdict blocked(Draft draft, StartProblem obstacle) {
    draft.blockCandidate(obstacle);
    Candidate candidate = draft.candidate();
    boolean otherCouldRun =
        (Start.of(candidate).repairs() ? Goals.change(draft) : Goals.repair(draft)).isPresent();
    boolean roomIsBeingMade =
        Obstacles.lacksRoom(obstacle)
            && draft.clusters().size() > 1
            && (draft.candidateState() == CandidateState.CHECKED || willRecreate(draft));
    Instant since =
        obstacle.since().isAfter(candidate.waitingSince())
            ? obstacle.since()
            : candidate.waitingSince();
    return (otherCouldRun || crowdsOutTheJob(draft))
            && !roomIsBeingMade
            && draft.elapsed(since, Obstacles.tolerance(draft, obstacle))
        ? CandidateFailures.notComingUp(draft, Reason.of(obstacle.reason()), obstacle.message())
        : Verdict.done();
  }

  /** Whether the old pods keep the candidate out, and will be removed once it has waited. */
  private static boolean willRecreate(Draft draft) {
    return draft.policy().strategy() == UpgradeStrategy.AUTO
        && Readiness.strategyIsOpen(draft)
        && StartUp.oldPodsInTheWay(draft, draft.candidate().attempt().cluster());
  }

  /** A candidate's pods can take the room that a restarting pod of the active job needs. */
  private static boolean crowdsOutTheJob(Draft draft) {
    PodProblem problem =
        draft.jobActive() ? draft.clusterView(draft.run().attempt()).problem() : null;
    return problem != null
        && (problem.kind() == PodProblem.Kind.REFUSED
            || problem.kind() == PodProblem.Kind.UNSCHEDULABLE);
  }
}
