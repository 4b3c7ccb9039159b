package dev.baton.operator.decide.track;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.candidate.Submission;
import dev.baton.operator.decide.cluster.Crashes;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.RunEnd;
import dev.baton.operator.decide.job.SilentTaskManagers;
import dev.baton.operator.decide.job.StopRequests;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Moves the active job through its {@link RunState}s as Flink shows it: it is seen, proven and
 * ended here. The calls that it needs whatever the goal are found here too: its submission, its
 * first checkpoint, and a cancellation that has been requested.
 */
public final class RunTracker {
  private RunTracker() {}

  public static void track(Draft draft) {
    if (!draft.policy().rollback()) {
      draft.job().ruleOutRollback();
    }
    if (!draft.job().isActive()) {
      return;
    }
    Run run = draft.job().run();
    Instant seenAt = run.progress().seenAt();
    if (seenAt != null) {
      // The submitter is deleted at that time, which takes a decision even if nothing else changes.
      draft.elapsed(seenAt, Timeouts.submitterKeptFor(run.progress()));
    }
    KnownJob job = draft.flinkJob(run);
    if (job != null) {
      recordEndInFlink(draft, job);
    }
    if (draft.job().isActive()) {
      whyJobManagerIsLost(draft).ifPresent(why -> lost(draft, why));
    }
    if (!draft.job().isActive()) {
      return;
    }
    if (job != null) {
      trackKnownJob(draft, job);
    } else if (SilentTaskManagers.jobIsUnknown(draft)) {
      trackUnknownJob(draft);
    }
    if (!tooLittleIsKnown(draft) && draft.job().state() == RunState.STOPPING) {
      StopTracker.track(draft);
    }
  }

  /**
   * Whether the active job's JobManager has not been polled yet, or has missed only a few polls.
   */
  public static boolean tooLittleIsKnown(Draft draft) {
    return draft.job().isActive()
        && draft.job().inFlink() == null
        && !SilentTaskManagers.jobIsUnknown(draft)
        && !(draft.clusterView(draft.job().attempt()).flink() instanceof FlinkView.Silent silent
            && draft.elapsed(
                silent.since(),
                isUndoneAtOnce(draft) ? Timeouts.SILENCE_IN_DOWNTIME : Timeouts.SHORT_OUTAGE));
  }

  private static boolean isUndoneAtOnce(Draft draft) {
    return draft.job().canRollBack()
        && (draft.standby().canStart() || draft.candidate().hasPurpose(Purpose.ROLLBACK));
  }

  /** Records the job's end, if Flink shows one. */
  private static void recordEndInFlink(Draft draft, KnownJob job) {
    Run run = draft.job().run();
    String name = "Job " + job.jobId();
    Optional<String> reported = StopRequests.completedSavepoint(draft);
    if (reported.isPresent()) {
      stoppedWith(draft, name, reported.get());
      return;
    }
    FlinkView.Savepoint last = job.savepoint();
    String savepoint = last != null && last.stoppedJob() ? last.path() : null;
    switch (job.state()) {
      case "FINISHED" -> {
        if (savepoint == null) {
          ended(draft, Outcome.FINISHED, name + " has finished.", null);
        } else if (run.stop() != null) {
          stoppedWith(draft, name, savepoint);
        } else {
          String message =
              name + " was stopped outside Baton, with the savepoint " + savepoint + ".";
          ended(draft, Outcome.CANCELLED, message, savepoint);
        }
      }
      case "CANCELED" -> {
        if (run.stopping()) {
          ended(draft, Outcome.STOPPED, name + " is cancelled; its checkpoints are kept.", null);
        } else {
          String message =
              name + " was cancelled outside Baton. To stop it, set spec.job.state to suspended.";
          ended(draft, Outcome.CANCELLED, message, null);
        }
      }
      case "FAILED" -> {
        // A stop that fails after its savepoint may have committed output, so the savepoint counts.
        String cause = Objects.requireNonNullElse(job.failure(), "Flink gives no cause");
        ended(draft, Outcome.FAILED, name + " failed: " + Report.sentence(cause), savepoint);
      }
      default -> {
        // In every other state the job is still active.
      }
    }
  }

  private static void stoppedWith(Draft draft, String name, String savepoint) {
    String message = name + " stopped with the savepoint " + savepoint + ".";
    ended(draft, Outcome.STOPPED, message, savepoint);
  }

  private static void ended(
      Draft draft, Outcome outcome, String message, @Nullable String savepoint) {
    RunEnd.record(draft, outcome, message, savepoint, RunEnd.confirmedByFlink(draft));
  }

  /**
   * Without high availability a job lives and dies with one JobManager process. With it, Flink
   * resumes a job whose leader dies during a stop, and a savepoint that someone else stopped the
   * job with is lost.
   */
  private static Optional<String> whyJobManagerIsLost(Draft draft) {
    Run run = draft.job().run();
    ClusterView cluster = draft.clusterView(run.attempt());
    if (!Hosting.of(draft).isUsable(run.attempt().cluster())) {
      return Optional.of("its session has lost the cluster that it ran on");
    }
    if (JobManagers.isCutOffAlone(draft, cluster)) {
      return Optional.of("the node of its JobManager does not answer");
    }
    if (JobManagers.isGoneForGood(draft, cluster)) {
      return Optional.of("no JobManager has come to take over");
    }
    return cluster.remembers(run.launch().jobManagerProcess())
        ? Optional.empty()
        : Optional.of("its JobManager was deleted or has restarted");
  }

  private static void trackKnownJob(Draft draft, KnownJob job) {
    Run run = draft.job().run();
    boolean proven = run.proven();
    String unhealthy = job.details().healthCheckFailure();
    if (unhealthy != null && proven && !run.stopping()) {
      RunEnd.giveUp(
          draft,
          Outcome.LOST,
          "Job " + job.jobId() + " fails its health check: " + unhealthy + ".");
      return;
    }
    if (!run.seen()) {
      draft.job().markSeen();
    }
    MainTracker.trackSubmitter(draft);
    if (!proven) {
      trackProof(draft, job);
    }
  }

  private static void trackProof(Draft draft, KnownJob job) {
    Run run = draft.job().run();
    Checkpointing checkpointing = run.launch().checkpointing();
    Long checkpointId = job.checkpointId();
    boolean working =
        job.healthy()
            || checkpointId != null
            || (checkpointing == Checkpointing.NEVER && job.state().equals("RUNNING"));
    if (working && run.progress().runningAt() == null) {
      draft.job().markTasksRunning();
    } else if (!working && !job.details().failures().isEmpty()) {
      draft.job().markTasksFailed();
    }
    if (checkpointId != null || (checkpointing != Checkpointing.PERIODIC && working)) {
      String proof = checkpointId != null ? "completed checkpoint " + checkpointId : "is running";
      draft.inform("Proven", "Job " + job.jobId() + " " + proof + ".");
      draft.job().markProven(checkpointId);
    } else if (!run.stopping()) {
      Proof.checkpointRequest(draft, job, run.launch().releasedAt())
          .ifPresent(draft.effects()::addUnlessJobStops);
    }
  }

  /** The JobManager answers, and has either forgotten the job or not been sent it yet. */
  private static void trackUnknownJob(Draft draft) {
    Run run = draft.job().run();
    if (run.seen()) {
      lost(draft, "its JobManager no longer knows it");
      return;
    }
    Instant releasedAt = run.launch().releasedAt();
    SubmitterView submitter = draft.submitterView(run.attempt());
    SubmitterState state = submitter.state();
    boolean gone =
        submitter.ended() != null || !run.launch().submitterPod().equals(submitter.pod());
    Duration patience =
        draft.standby().canStart() ? Timeouts.SILENCE_IN_DOWNTIME : Timeouts.REQUEST;
    boolean silent =
        submitter.silence() != null && draft.elapsed(submitter.silence().since(), patience);
    if (state != null && state.failure() != null) {
      RunEnd.giveUp(
          draft,
          Outcome.FAILED,
          "Job "
              + run.attempt().jobId()
              + " could not be submitted: "
              + Report.sentence(state.failure().message()));
    } else if ((gone || silent) && draft.elapsed(releasedAt, Timeouts.SHORT_OUTAGE)) {
      lost(draft, "its submitter was gone before Flink had the job");
    } else if (state != null && state.phase() == SubmitterState.Phase.HOLDING) {
      releaseAgain(draft, releasedAt);
    } else if (draft.elapsed(releasedAt, Timeouts.START_UP)) {
      lost(draft, "it never reached Flink");
    }
  }

  private static void releaseAgain(Draft draft, Instant releasedAt) {
    if (!draft.deleted()) {
      draft.decideAgainIn(Timeouts.RESEND);
    }
    if (draft.elapsed(releasedAt, Timeouts.START_UP)) {
      lost(draft, "its submitter did not take the release");
    } else if (!draft.deleted()) {
      draft.effects().addUnlessJobStops(Submission.release(draft));
    }
  }

  private static void lost(Draft draft, String why) {
    String crash = Crashes.suffix(draft, draft.clusterView(draft.job().attempt()).jobManagers());
    RunEnd.giveUp(
        draft, Outcome.LOST, "Job " + draft.job().id() + " is lost: " + why + "." + crash);
  }
}
