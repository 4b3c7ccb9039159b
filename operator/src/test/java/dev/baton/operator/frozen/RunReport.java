package dev.baton.operator.frozen;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import java.time.Duration;
import java.util.Objects;

/** Describes a run that Baton is leaving alone. */
final class RunReport {
  private RunReport() {}

  static Report of(Pass pass, Run run) {
    Report report = ofJob(pass, run);
    PodProblem problem = run.end() == null ? pass.cluster(run.attempt()).problem() : null;
    return problem != null && problem.kind() == PodProblem.Kind.SIDECAR
        ? report.and("A sidecar keeps failing: " + Report.sentence(problem.message()))
        : report;
  }

  private static Report ofJob(Pass pass, Run run) {
    End end = run.end();
    if (end != null) {
      return ended(pass, run, end);
    }
    if (run.stop() != null && run.stop().underWay()) {
      return Stopping.report(run.stop());
    }
    boolean proven = run.progress().provenAt() != null;
    Phase phase = proven ? Phase.RUNNING : Phase.PROVING;
    FlinkView.KnownJob job = pass.job(run);
    if (job == null) {
      boolean silent = pass.cluster(run.attempt()).flink() instanceof FlinkView.Silent;
      return silent
          ? unreachable(pass, run, phase)
          : Report.of(Phase.RELEASING, Reason.RELEASING, "Submitting the job.");
    }
    boolean batchRuns =
        run.launch().checkpointing() == Checkpointing.NEVER && job.state().equals("RUNNING");
    if (proven && (job.healthy() || batchRuns)) {
      Report running = Report.of(phase, Reason.RUNNING, "Job " + job.jobId() + " is running.");
      RetryState move = pass.tenancy == null ? null : pass.tenancy.moveFailure();
      if (move != null) {
        running = running.and("It stays on its session's old cluster: " + move.message());
      }
      return MainWatch.unlessIncomplete(
          pass, run, withWarning(withUsedNonce(pass, running, run), run));
    }
    return notRunningYet(pass, run, job, phase);
  }

  static Report unreachable(Pass pass, Run run, Phase phase) {
    return unreachable(pass, run.attempt().cluster(), phase);
  }

  static Report unreachable(Pass pass, int number, Phase phase) {
    ClusterView cluster = pass.seen.cluster(number);
    PodView pod = cluster.jobManager().orElse(null);
    if (pod != null && pod.nodeLost()) {
      return Report.of(
          phase,
          Reason.NODE_LOST,
          "Node "
              + pod.node()
              + " does not answer, and pod "
              + pod.name()
              + " may still run the job there. Baton gives the job up once Kubernetes has evicted the pod.");
    }
    String error =
        cluster.problem() != null && cluster.jobManagerProcess() == null
            ? cluster.problem().message()
            : cluster.flink() instanceof FlinkView.Silent silent ? silent.error() : "no answer";
    return Report.of(
        phase,
        Reason.JOB_MANAGER_UNREACHABLE,
        "The operator cannot reach the JobManager of "
            + (cluster.host() == null ? "cluster " + number : "the session")
            + ", and leaves the job alone: "
            + Report.sentence(error)
            + " Check its log and the NetworkPolicies.");
  }

  private static Report notRunningYet(Pass pass, Run run, FlinkView.KnownJob job, Phase phase) {
    PodProblem problem = pass.cluster(run.attempt()).problem();
    String cause =
        problem != null && problem.kind() != PodProblem.Kind.SIDECAR
            ? problem.message()
            : job.failure();
    String because = cause == null ? "" : " The last failure: " + Report.sentence(cause);
    if (phase == Phase.RUNNING) {
      return Report.of(phase, Reason.JOB_RESTARTING, "Flink is restarting the job." + because);
    }
    Duration limit = Goals.timeToProve(pass, run);
    if (pass.elapsed(run.launch().releasedAt(), limit)) {
      return Report.of(
          phase,
          Reason.NOT_READY_IN_TIME,
          "The job has not completed a checkpoint in "
              + limit.toSeconds()
              + " s, and there is no healthy version to return to."
              + because
              + " Apply a spec that mends it.");
    }
    if (cause != null && !job.healthy()) {
      return Report.of(phase, Reason.JOB_RESTARTING, "Flink is restarting the job." + because);
    }
    boolean periodic = run.launch().checkpointing() == Checkpointing.PERIODIC;
    return Report.of(
        phase,
        Reason.PROVING,
        (periodic
                ? "Waiting for the job's first checkpoint."
                : "Waiting for the job's tasks to run.")
            + because);
  }

  private static Report withUsedNonce(Pass pass, Report report, Run run) {
    Version spec = pass.intent.spec();
    Long nonce = spec == null ? null : spec.savepointRedeployNonce();
    return nonce == null
            || pass.actedOn.isNewRedeploy(nonce)
            || nonce.equals(run.attempt().version().savepointRedeployNonce())
        ? report
        : report.and(
            "spec.job.savepointRedeployNonce "
                + nonce
                + " has been used before, so it rewinds nothing. To go back to a snapshot, set a higher number.");
  }

  private static Report withWarning(Report report, Run run) {
    return run.progress().warning() == null ? report : report.and(run.progress().warning());
  }

  private static Report ended(Pass pass, Run run, End end) {
    Report fence =
        end.fenced() ? null : Clusters.waitingForPods(pass, Phase.FENCING, Reason.FENCING);
    if (fence != null && fence.reason() == Reason.NODE_LOST) {
      return fence;
    }
    if (MainWatch.awaited(pass, run)) {
      return Report.of(
          Phase.RUNNING, Reason.FINISHING, end.message() + " Waiting for main() to return.");
    }
    if (end.outcome() == Outcome.FINISHED) {
      Report finished = Report.of(Phase.FINISHED, Reason.FINISHED, end.message());
      return MainWatch.unlessIncomplete(
          pass, run, withWarning(finished, run).and("To run it again, change spec.restartNonce."));
    }
    if (end.outcome() == Outcome.LOST && Goals.staysDown(pass, run, end)) {
      return Report.of(
              Phase.FAILED,
              Reason.JOB_LOST,
              end.message()
                  + " The spec turns recovery off: change spec.restartNonce to start it from its newest state.")
          .stalling();
    }
    if (end.outcome() == Outcome.FAILED && Goals.staysDown(pass, run, end)) {
      return Report.of(
              Phase.FAILED,
              Reason.JOB_FAILED,
              end.message()
                  + (pass.policy.restartPolicy().isPresent()
                      ? " Its restartPolicy is Never: change spec.restartNonce to start it from its newest state."
                      : " It takes no checkpoints, so another run would repeat its output. Change spec.restartNonce to run it once more, or set spec.job.restartPolicy to OnFailure."))
          .stalling();
    }
    return Objects.requireNonNullElseGet(
        Durability.refusal(pass, run),
        () -> Report.of(Phase.WAITING, Reason.JOB_LOST, end.message()));
  }
}
