package dev.baton.operator.frozen;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Run;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.Lineage;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows the current run: releases it (step 7), proves it (step 8) and notices its end. */
final class RunWatch {
  private RunWatch() {}

  /** Returns false if too little is known about a live run to decide anything. */
  static boolean follow(Pass pass) {
    if (!pass.policy.rollback()) {
      pass.fallback = null;
    }
    Run run = pass.live();
    if (run == null) {
      return true;
    }
    if (run.progress().seenAt() != null) {
      // The submitter is deleted then, whatever else is known.
      pass.elapsed(run.progress().seenAt(), MainWatch.linger(run.progress()));
    }
    KnownJob job = pass.job(run);
    if (job != null && endedInFlink(pass, run, job)) {
      if (!overForGood(pass, run)) {
        Run ended = Objects.requireNonNull(pass.current);
        pass.current = ended.withEnd(Objects.requireNonNull(ended.end()).withFenced(false));
      }
      return true;
    }
    if (jobManagerChanged(pass, run)) {
      return true;
    }
    FlinkView flink = pass.cluster(run.attempt()).flink();
    if (job != null
        && job.details().healthCheckFailure() != null
        && run.progress().provenAt() != null
        && !run.stopping()) {
      end(
          pass,
          run,
          Outcome.LOST,
          "Job "
              + job.jobId()
              + " fails its health check: "
              + job.details().healthCheckFailure()
              + ".",
          null,
          false);
    } else if (job != null) {
      pass.current = progressed(pass, run, job);
    } else if (flink instanceof FlinkView.NoSuchJob unknown
        && unknown.jobId().equals(run.attempt().jobId())) {
      notInFlink(pass, run);
    } else if (!(flink instanceof FlinkView.Silent silent
        && pass.elapsed(silent.since(), Patience.BLIP))) {
      return false;
    }
    Stopping.follow(pass);
    return true;
  }

  /** Records the end of the current run. Unless it is fenced, its cluster is scaled to zero. */
  static void end(
      Pass pass,
      Run run,
      Outcome outcome,
      String message,
      @Nullable String savepoint,
      boolean fenced) {
    KnownJob job = pass.job(run);
    Progress progress = run.progress();
    if (job != null && job.checkpointId() != null) {
      progress = proven(pass, progress, job.checkpointId());
    }
    pass.current =
        run.withProgress(progress)
            .withEnd(
                new End(outcome, message, pass.now, pass.intent.generation(), savepoint, fenced));
    if (savepoint != null
        && Listings.inStops(run, savepoint)
        && (run.end() == null || run.end().savepoint() == null)) {
      Listings.stoppedWith(pass, run, savepoint);
    }
    switch (outcome) {
      case STOPPED -> pass.tell("Stopped", message);
      case FINISHED -> {
        pass.fallback = null;
        pass.recoveryFailure = null;
        if (pass.upgradeFailure != null
            && Reason.of(pass.upgradeFailure.reason()) == Reason.STATE_INCOMPATIBLE) {
          // No state is left that the spec's version would have to fit.
          pass.upgradeFailure = null;
        }
        pass.tell("Finished", message);
      }
      case CANCELLED -> died(pass, run, Reason.JOB_CANCELLED, message);
      case FAILED -> died(pass, run, Reason.JOB_FAILED, message);
      case LOST -> died(pass, run, Reason.JOB_LOST, message);
    }
  }

  /** A completed checkpoint ends the trial: from here on the only way is forward. */
  static Progress proven(Pass pass, Progress progress, @Nullable Long checkpointId) {
    pass.fallback = null;
    return progress
        .withProvenAt(progress.provenAt() == null ? pass.now : progress.provenAt())
        .withCheckpointId(checkpointId);
  }

  private static void died(Pass pass, Run run, Reason reason, String message) {
    Setbacks.died(pass, run.progress().provenAt(), reason, message);
    pass.warn(reason.text(), message);
  }

  /**
   * Whether Flink says that the job is over, can say so for every TaskManager, and has no standby
   * JobManager that could run it again.
   */
  static boolean overForGood(Pass pass, Run run) {
    KnownJob job = pass.job(run);
    return job != null
        && (job.hasEnded() || stopSavepoint(pass, run) != null)
        && !job.details().rerunnable()
        && SilentTaskManagers.of(pass, run).isEmpty();
  }

  /** Flink reports a stop's savepoint only once every task has finished. */
  static @Nullable String stopSavepoint(Pass pass, Run run) {
    Trigger trigger = Stopping.trigger(pass, run);
    return run.stop() != null
            && run.stop().method() == StopMethod.SAVEPOINT
            && trigger != null
            && trigger.state() == Trigger.State.SUCCEEDED
        ? trigger.detail()
        : null;
  }

  private static boolean endedInFlink(Pass pass, Run run, KnownJob job) {
    Stop stop = run.stop();
    String name = "Job " + job.jobId();
    String reported = stopSavepoint(pass, run);
    if (reported != null) {
      end(
          pass,
          run,
          Outcome.STOPPED,
          name + " stopped with the savepoint " + reported + ".",
          reported,
          true);
      return true;
    }
    FlinkView.Savepoint savepoint = job.savepoint();
    String finalSavepoint = savepoint != null && savepoint.stoppedJob() ? savepoint.path() : null;
    switch (job.state()) {
      case "FINISHED" -> {
        if (finalSavepoint == null) {
          end(pass, run, Outcome.FINISHED, name + " has finished.", null, true);
        } else if (stop != null) {
          end(
              pass,
              run,
              Outcome.STOPPED,
              name + " stopped with the savepoint " + finalSavepoint + ".",
              finalSavepoint,
              true);
        } else {
          end(
              pass,
              run,
              Outcome.CANCELLED,
              name + " was stopped outside Baton, with the savepoint " + finalSavepoint + ".",
              finalSavepoint,
              true);
        }
      }
      case "CANCELED" -> {
        if (stop != null && stop.underWay()) {
          end(
              pass,
              run,
              Outcome.STOPPED,
              name + " is cancelled; its checkpoints are kept.",
              null,
              true);
        } else {
          end(
              pass,
              run,
              Outcome.CANCELLED,
              name + " was cancelled outside Baton. To stop it, set spec.job.state to suspended.",
              null,
              true);
        }
      }
      case "FAILED" -> {
        // A stop that fails after its savepoint is complete may have committed output.
        String cause = Objects.requireNonNullElse(job.failure(), "Flink gives no cause");
        end(
            pass,
            run,
            Outcome.FAILED,
            name + " failed: " + Report.sentence(cause),
            finalSavepoint,
            true);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Without high availability a job lives and dies with one JobManager process. */
  private static boolean jobManagerChanged(Pass pass, Run run) {
    if (!Berths.open(pass, Clusters.find(pass, run.attempt().cluster()))) {
      lost(pass, run, "its session has lost the cluster that it ran on");
      return true;
    }
    if (Clusters.leaderless(pass, pass.cluster(run.attempt()))) {
      lost(pass, run, "no JobManager has come to take over");
      return true;
    }
    if (pass.cluster(run.attempt()).remembers(run.launch().jobManagerProcess())) {
      return false;
    }
    lost(pass, run, "its JobManager was deleted or has restarted");
    return true;
  }

  private static void notInFlink(Pass pass, Run run) {
    if (run.progress().seenAt() != null) {
      lost(pass, run, "its JobManager no longer knows it");
      return;
    }
    Launch launch = run.launch();
    SubmitterView submitter = pass.seen.submitter(run.attempt().number());
    SubmitterState gate = submitter.state();
    boolean gone = submitter.ended() != null || !launch.submitterPod().equals(submitter.pod());
    boolean silent =
        submitter.silence() != null && pass.elapsed(submitter.silence().since(), Patience.REQUEST);
    if (gate != null && gate.failure() != null) {
      String message =
          "Job "
              + run.attempt().jobId()
              + " could not be submitted: "
              + Report.sentence(gate.failure().message());
      end(pass, run, Outcome.FAILED, message, null, false);
    } else if ((gone || silent) && pass.elapsed(launch.releasedAt(), Patience.BLIP)) {
      lost(pass, run, "its submitter was gone before Flink had the job");
    } else if (gate != null && gate.phase() == SubmitterState.Phase.HOLDING) {
      if (pass.intent.deletedAt() == null) {
        pass.act(release(pass, run));
      }
      if (pass.elapsed(launch.releasedAt(), Patience.START)) {
        pass.actions.clear();
        lost(pass, run, "its submitter did not take the release");
      }
    } else if (pass.elapsed(launch.releasedAt(), Patience.START)) {
      lost(pass, run, "it never reached Flink");
    }
  }

  static Action release(Pass pass, Run run) {
    Launch launch = run.launch();
    String path = launch.restoredFrom() == null ? null : launch.restoredFrom().path();
    // A savepoint that was taken on request is someone's to keep, unless the spec hands it over.
    boolean requested =
        path != null
            && Needs.ending(path).startsWith("savepoint-")
            && !path.contains("/baton-")
            && !path.equals(InitialState.path(pass));

    return new Action.Release(
        run.attempt().number(),
        launch.submitterPod(),
        path,
        launch.allowNonRestoredState(),
        requested,
        new Lineage(Reruns.program(pass, run), pass.actedOn));
  }

  private static void lost(Pass pass, Run run, String why) {
    end(
        pass,
        run,
        Outcome.LOST,
        "Job " + run.attempt().jobId() + " is lost: " + why + ".",
        null,
        false);
  }

  private static Run progressed(Pass pass, Run run, KnownJob job) {
    Progress progress = run.progress();
    if (progress.seenAt() == null) {
      progress = progress.withSeenAt(pass.now);
    }
    SubmitterState gate = pass.seen.submitter(run.attempt().number()).state();
    if (progress.warning() == null && gate != null && !gate.warnings().isEmpty()) {
      String warning = Report.sentence(String.join(" ", gate.warnings()));
      progress = progress.withWarning(warning);
      pass.warn("MainWarning", warning);
    }
    if (gate != null && gate.mainEnded() && !run.launch().keepsMain()) {
      progress = progress.withMainEnded(true);
    }
    if (progress.provenAt() != null) {
      return run.withProgress(progress);
    }
    boolean periodic = run.launch().checkpointing() == Checkpointing.PERIODIC;
    boolean batch = run.launch().checkpointing() == Checkpointing.NEVER;
    boolean working =
        job.healthy() || job.checkpointId() != null || (batch && job.state().equals("RUNNING"));
    if (working && progress.runningAt() == null) {
      progress = progress.withRunningAt(pass.now);
    }
    if (job.checkpointId() != null || (!periodic && working)) {
      String proof =
          job.checkpointId() != null ? "completed checkpoint " + job.checkpointId() : "is running";
      pass.tell("Proven", "Job " + job.jobId() + " " + proof + ".");
      return run.withProgress(proven(pass, progress, job.checkpointId()));
    }
    if (!run.stopping()) {
      askForCheckpoint(pass, run, job, run.launch().releasedAt());
    }
    return run.withProgress(progress);
  }

  /** Flink takes one checkpoint per trigger id, and the ids change ever more slowly. */
  static void askForCheckpoint(Pass pass, Run run, KnownJob job, Instant since) {
    if (job.healthy() && !job.checkpointInProgress()) {
      long seconds = Math.max(0, Duration.between(since, pass.now).toSeconds());
      int round = Long.SIZE - Long.numberOfLeadingZeros(seconds / 2);
      String triggerId = Ids.trigger(job.jobId(), "checkpoint since " + since, round);
      pass.actions.add(
          new Action.Checkpoint(run.attempt().cluster(), job.jobId(), triggerId, false));
      pass.elapsed(since, Duration.ofSeconds(2L << round));
    }
  }
}
