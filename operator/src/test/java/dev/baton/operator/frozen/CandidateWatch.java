package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.api.status.StartProblem;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows the candidate's pods and its main(), and drops a candidate that cannot succeed. */
final class CandidateWatch {
  private CandidateWatch() {}

  static void follow(Pass pass) {
    Candidate candidate = pass.candidate;
    if (candidate == null) {
      return;
    }
    SubmitterView submitter = pass.seen.submitter(candidate.attempt().number());
    if (candidate.submitterPod() == null) {
      candidate = candidate.withSubmitterPod(submitter.pod());
    }
    SubmitterState gate = submitter.state();
    PodView stranded =
        pass.cluster(candidate.attempt()).pods().stream()
            .filter(PodView::nodeLost)
            .findFirst()
            .orElse(null);
    if (gate != null && gate.failure() != null) {
      failedAtGate(pass, candidate, gate.failure());
    } else if (stranded != null) {
      // Kubernetes would never replace that pod, and nothing has run in it yet.
      Setbacks.candidateFailed(pass, candidate, Reason.NODE_LOST, stranded(stranded));
    } else if (submitter.ended() != null
        || !Objects.equals(candidate.submitterPod(), submitter.pod())) {
      String how = Objects.requireNonNullElse(submitter.ended(), "its pod was deleted");
      Setbacks.candidateFailed(
          pass,
          candidate,
          Reason.SUBMITTER_LOST,
          "The submitter ended before it was released: " + Report.sentence(how));
    } else {
      if (candidate.builtAt() == null && gate != null && gate.graph() != null) {
        candidate = candidate.withBuiltAt(pass.now);
      }
      followObstacle(pass, candidate, obstacle(pass, candidate, submitter));
    }
  }

  /** Whether the obstacle is one that an autoscaler or a finishing pod may yet remove. */
  static boolean lacksRoom(StartProblem obstacle) {
    Reason reason = Reason.of(obstacle.reason());
    return reason == Reason.PODS_REFUSED || reason == Reason.UNSCHEDULABLE;
  }

  /** Fails a candidate that is not coming up. If it has cost the old job a stop, once is enough. */
  static Report notComingUp(Pass pass, Candidate candidate, Reason reason, String message) {
    End end = pass.current == null ? null : pass.current.end();
    boolean stoppedForIt =
        candidate.recreate()
            && candidate.checkedAt() != null
            && end != null
            && end.outcome() == Outcome.STOPPED;
    return stoppedForIt
        ? Setbacks.candidateRejected(pass, candidate, reason, message)
        : Setbacks.candidateFailed(pass, candidate, reason, message);
  }

  private static void failedAtGate(Pass pass, Candidate candidate, SubmitterState.Failure failure) {
    String cause = Report.sentence(failure.message());
    if (failure.kind() == SubmitterState.Failure.Kind.MULTIPLE_JOBS) {
      Setbacks.candidateRejected(pass, candidate, Reason.MULTIPLE_JOBS, cause);
    } else if (failure.kind() == SubmitterState.Failure.Kind.UNSUPPORTED_FLINK) {
      notComingUp(pass, candidate, Reason.UNSUPPORTED_FLINK, cause);
    } else if (failure.kind() == SubmitterState.Failure.Kind.STORAGE) {
      Setbacks.candidateFailed(
          pass,
          candidate,
          Reason.STORAGE_UNREACHABLE,
          "The new pods cannot write to the state directories: "
              + cause
              + " Check the directories, volumes and credentials.");
    } else {
      Setbacks.candidateFailed(
          pass,
          candidate,
          Reason.PROGRAM_FAILED,
          "The job's main() did not build a job: " + cause + " Check spec.job and the image.");
    }
  }

  private static void followObstacle(Pass pass, Candidate candidate, @Nullable StartProblem seen) {
    StartProblem known = candidate.obstacle();
    if (seen == null) {
      pass.candidate =
          known == null ? candidate : candidate.withObstacle(null).withWaitingSince(pass.now);
      return;
    }
    // Kubernetes rewords its complaint as it backs off. Keeping the first wording saves writes.
    StartProblem obstacle = known != null && known.reason().equals(seen.reason()) ? known : seen;
    pass.candidate = candidate.withObstacle(obstacle);

    // Waiting is free, unless the job is down and another version could be running.
    boolean otherCouldRun =
        Goal.Start.of(candidate).repairs()
            ? Goals.change(pass) != null
            : Goals.repair(pass) != null;
    Duration patience = lacksRoom(obstacle) ? pass.policy.waitForRoom() : Patience.BLIP;
    Instant since =
        obstacle.since().isAfter(candidate.waitingSince())
            ? obstacle.since()
            : candidate.waitingSince();
    boolean makingRoom =
        lacksRoom(obstacle)
            && pass.clusters.size() > 1
            && (candidate.checkedAt() != null || Preparation.willRecreate(pass, candidate));
    if ((otherCouldRun || crowdsOutTheJob(pass)) && !makingRoom && pass.elapsed(since, patience)) {
      notComingUp(pass, candidate, Reason.of(obstacle.reason()), obstacle.message());
    }
  }

  /** A candidate's pods can take the room that one of the job's own has just left. */
  private static boolean crowdsOutTheJob(Pass pass) {
    Run live = pass.live();
    PodProblem problem = live == null ? null : pass.cluster(live.attempt()).problem();
    return problem != null
        && (problem.kind() == PodProblem.Kind.REFUSED
            || problem.kind() == PodProblem.Kind.UNSCHEDULABLE);
  }

  private static @Nullable StartProblem obstacle(
      Pass pass, Candidate candidate, SubmitterView submitter) {
    PodProblem problem = pass.cluster(candidate.attempt()).problem();
    if (problem != null) {
      return obstacle(pass, problem);
    }
    SubmitterView.Silence silence = submitter.silence();
    if (silence != null && pass.elapsed(silence.since(), Patience.SUBMITTER_SILENCE)) {
      return obstacle(
          pass,
          Reason.SUBMITTER_UNREACHABLE,
          "The operator cannot reach the submitter's port baton-gate: "
              + Report.sentence(silence.error())
              + " Allow it in the NetworkPolicies and the service mesh.");
    }
    return null;
  }

  private static StartProblem obstacle(Pass pass, Reason reason, String message) {
    return new StartProblem(reason.text(), message, pass.now);
  }

  static StartProblem obstacle(Pass pass, PodProblem problem) {
    String cause = Report.sentence(problem.message());
    return switch (problem.kind()) {
      case IMAGE ->
          obstacle(
              pass, Reason.IMAGE_PULL_FAILED, cause + " Check spec.image and the pull secrets.");
      case NOT_STARTING ->
          obstacle(
              pass,
              Reason.POD_NOT_STARTING,
              cause + " Check the pod templates and spec.flinkConfiguration.");
      case SIDECAR ->
          obstacle(
              pass, Reason.POD_NOT_STARTING, cause + " Check that sidecar in the pod templates.");
      case REFUSED ->
          obstacle(
              pass,
              Reason.PODS_REFUSED,
              cause + " Check the resources, pod templates, service account and quota.");
      case UNSCHEDULABLE ->
          obstacle(
              pass,
              Reason.UNSCHEDULABLE,
              cause + " Check the resources and the scheduling rules in the pod templates.");
    };
  }

  static String stranded(PodView pod) {
    return "Node " + pod.node() + ", with the new pod " + pod.name() + ", does not answer.";
  }
}
