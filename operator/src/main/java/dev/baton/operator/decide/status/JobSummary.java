package dev.baton.operator.decide.status;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.PassedCheck;
import dev.baton.api.status.Progress;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.api.status.Watch;
import dev.baton.operator.decide.cluster.Crashes;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Rollbacks;
import dev.baton.operator.decide.goal.Watches;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.job.CheckpointFailures;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.StopRequests;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.MainMethod;
import dev.baton.operator.observation.PodProblem;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;

/** Describes the current job while Baton is leaving it alone. */
public final class JobSummary {
  private JobSummary() {}

  public static Summary of(Draft draft) {
    return switch (draft.job().state()) {
      case NONE -> withoutJob(draft);
      case RELEASED, PROVING, RUNNING -> withSidecar(draft, withWayBack(draft, active(draft)));
      case STOPPING ->
          withSidecar(
              draft, new Summary(Phase.STOPPING, StopRequests.report(StopRequests.last(draft))));
      case UNFENCED, FENCED -> ended(draft);
    };
  }

  private static Summary withoutJob(Draft draft) {
    PassedCheck check = draft.versions().passedCheck();
    return check == null
        ? Summary.of(Phase.WAITING, Reason.PREPARING, "No job has run yet.")
        : Summary.of(Phase.FINISHED, Reason.CHECK_PASSED, check.message());
  }

  /** Says until when a new version can still be undone. */
  private static Summary withWayBack(Draft draft, Summary summary) {
    Fallback target = draft.job().rollbackTarget();
    Watch watch = draft.versions().watch();
    Optional<String> wayBack;
    if (target != null) {
      wayBack =
          Optional.of(
              "Revision "
                  + target.run().attempt().version().revision()
                  + " comes back unless this one completes a checkpoint by "
                  + Rollbacks.deadline(draft, target).truncatedTo(ChronoUnit.SECONDS)
                  + ".");
    } else if (watch != null && watch.refusal() != null) {
      wayBack =
          Optional.of(
              "Revision " + watch.previous().revision() + " cannot come back. " + watch.refusal());
    } else {
      wayBack =
          watch == null
              ? Optional.empty()
              : Watches.end(draft)
                  .map(
                      end ->
                          "Revision "
                              + watch.previous().revision()
                              + " comes back if this one keeps failing before "
                              + end.truncatedTo(ChronoUnit.SECONDS)
                              + ", or on its first records.");
    }
    return new Summary(
        summary.phase(), wayBack.map(summary.report()::and).orElse(summary.report()));
  }

  private static Summary withSidecar(Draft draft, Summary summary) {
    PodProblem problem = draft.clusterView(draft.job().attempt()).problem();
    return problem != null && problem.kind() == PodProblem.Kind.SIDECAR
        ? new Summary(
            summary.phase(),
            summary.report().and("A sidecar keeps failing: " + Report.sentence(problem.message())))
        : summary;
  }

  private static Summary active(Draft draft) {
    Run run = draft.job().run();
    boolean proven = run.proven();
    Phase phase = proven ? Phase.RUNNING : Phase.PROVING;
    KnownJob job = draft.flinkJob(run);
    if (job == null) {
      return draft.clusterView(run.attempt()).flink() instanceof FlinkView.Silent
          ? new Summary(phase, JobManagers.unreachable(draft, run.attempt().cluster()))
          : Summary.of(Phase.RELEASING, Reason.RELEASING, "Submitting the job.");
    }
    boolean batchRuns =
        run.launch().checkpointing() == Checkpointing.NEVER && job.state().equals("RUNNING");
    return new Summary(
        phase,
        proven && (job.healthy() || batchRuns) ? running(draft, job) : notRunning(draft, job));
  }

  private static Report running(Draft draft, KnownJob job) {
    Optional<Report> failing = CheckpointFailures.report(draft);
    if (failing.isPresent()) {
      return failing.get();
    }
    Report running = Report.of(Reason.RUNNING, "Job " + job.jobId() + " is running.");
    RetryState move = draft.failures().move();
    if (move != null && !draft.drain().exists()) {
      running = running.and("It stays on its session's old cluster: " + move.message());
    }
    return unlessMainIsIncomplete(draft, withWarning(draft, withUsedNonce(draft, running)));
  }

  private static Report notRunning(Draft draft, KnownJob job) {
    Run run = draft.job().run();
    PodProblem problem = draft.clusterView(run.attempt()).problem();
    boolean podFails = problem != null && problem.kind() != PodProblem.Kind.SIDECAR;
    String cause = problem != null && podFails ? problem.message() : job.failure();
    String because = cause == null ? "" : " The last failure: " + Report.sentence(cause);
    String crash = Crashes.suffix(draft, draft.clusterView(run.attempt()).taskManagers());
    Report restarting =
        Report.of(Reason.JOB_RESTARTING, "Flink is restarting the job." + crash + because);
    if (run.proven()) {
      // By default Flink restarts the tasks for each failed checkpoint, which is then no news.
      boolean podTrouble = podFails || !crash.isEmpty();
      return CheckpointFailures.report(draft)
          .map(failing -> podTrouble ? failing.and(restarting.message()) : failing)
          .orElse(restarting);
    }
    Duration limit = Proof.timeLimit(draft);
    if (draft.elapsed(run.launch().releasedAt(), limit)) {
      return Report.of(
          Reason.NOT_READY_IN_TIME,
          "The job has not completed a checkpoint in "
              + limit.toSeconds()
              + " s, and there is no healthy version to return to."
              + because
              + " Apply a spec that mends it.");
    }
    if (cause != null && !job.healthy()) {
      return restarting;
    }
    return Report.of(
        Reason.PROVING,
        (run.launch().checkpointing() == Checkpointing.PERIODIC
                ? "Waiting for the job's first checkpoint."
                : "Waiting for the job's tasks to run.")
            + because);
  }

  private static Summary ended(Draft draft) {
    if (draft.job().state() == RunState.UNFENCED) {
      Report fence = Fencing.waitingForPods(draft, Reason.FENCING);
      if (fence.reason() == Reason.NODE_LOST) {
        return new Summary(Phase.FENCING, fence);
      }
    }
    String message = draft.job().end().message();
    if (draft.awaitsMain()) {
      return Summary.of(
          Phase.RUNNING, Reason.FINISHING, message + " Waiting for main() to return.");
    }
    if (draft.job().endedAs(Outcome.FINISHED)) {
      Report finished =
          withWarning(draft, Report.of(Reason.FINISHED, message))
              .and("To run it again, change spec.restartNonce.");
      return new Summary(Phase.FINISHED, unlessMainIsIncomplete(draft, finished));
    }
    if (Reruns.staysDown(draft)) {
      return new Summary(Phase.FAILED, staysDown(draft, message).stalling());
    }
    return new Summary(
        Phase.WAITING, Durability.refusal(draft).orElse(Report.of(Reason.JOB_LOST, message)));
  }

  private static Report staysDown(Draft draft, String message) {
    if (draft.job().endedAs(Outcome.LOST)) {
      return Report.of(
          Reason.JOB_LOST,
          message
              + " The spec turns recovery off: change spec.restartNonce to start it from its newest state.");
    }
    return Report.of(
        Reason.JOB_FAILED,
        message
            + (draft.policy().restartPolicy().isPresent()
                ? " Its restartPolicy is Never: change spec.restartNonce to start it from its newest state."
                : " It takes no checkpoints, so another run would repeat its output. Change spec.restartNonce to run it once more, or set spec.job.restartPolicy to OnFailure."));
  }

  /**
   * The resource is not ready while a part of its program does not run, or may yet fail to. So it
   * waits up to 30 s for a second call of execute(). That call throws, and the first job runs on.
   */
  private static Report unlessMainIsIncomplete(Draft draft, Report ready) {
    Run run = draft.job().run();
    Progress progress = run.progress();
    if (progress.leftOut() != null) {
      return Report.of(Reason.MULTIPLE_JOBS, progress.leftOut())
          .and(
              draft.job().isActive() ? "Its first job is running." : "Its first job has finished.");
    }
    JobTraits traits = run.launch().traits();
    if (traits != null
        && traits.collects()
        && traits.unboundedSources().isEmpty()
        && MainMethod.runsOn(run)) {
      return Report.of(
          Reason.FINISHING, "The job hands records to main(). Waiting for main() to return.");
    }
    if (draft.job().isActive()) {
      Instant seenAt = Objects.requireNonNullElse(progress.seenAt(), draft.now());
      return MainMethod.mayExecuteAnotherJob(run) && !draft.elapsed(seenAt, Timeouts.REQUEST)
          ? Report.of(Reason.PROVING, "Waiting for main() to return or to wait for its job.")
          : ready;
    }
    return traits == null || run.launch().keepsMain() || progress.mainEnded()
        ? ready
        : ready.and(
            "Its sources did not say that they end, so main() was ended while it ran. If main() has more to do after execute(), set spec.submitter.keepAlive.");
  }

  private static Report withUsedNonce(Draft draft, Report report) {
    Version spec = draft.intent().spec();
    Long nonce = spec == null ? null : spec.savepointRedeployNonce();
    return nonce == null
            || draft.job().handledRequests().isNewRedeploy(nonce)
            || nonce.equals(draft.job().attempt().version().savepointRedeployNonce())
        ? report
        : report.and(
            "spec.job.savepointRedeployNonce "
                + nonce
                + " has been used before, so it rewinds nothing. To go back to a snapshot, set a higher number.");
  }

  private static Report withWarning(Draft draft, Report report) {
    String warning = draft.job().run().progress().warning();
    return warning == null ? report : report.and(warning);
  }
}
