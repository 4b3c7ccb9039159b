package dev.baton.operator.frozen;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.StepTimes;
import dev.baton.api.status.Stop;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SubmitterState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Step 7: the candidate becomes the current run. From this status on it may have run. */
final class Releasing {
  private Releasing() {}

  static Report release(
      Pass pass,
      Candidate candidate,
      SubmitterState gate,
      SubmitterState.Graph graph,
      String jobManager,
      StateSearch.Located state) {
    Attempt attempt = candidate.attempt();
    Run previous = pass.current;
    Run rolledBackTo =
        attempt.purpose() == Purpose.ROLLBACK && pass.fallback != null ? pass.fallback.run() : null;
    if (previous != null && attempt.purpose() == Purpose.ROLLBACK) {
      noteRollback(pass, previous, attempt);
    }
    pass.fallback = previous == null ? null : fallback(pass, previous, attempt, state);
    if (previous != null) {
      Sweeping.succeeded(pass, previous, state.found());
    }
    if (previous != null && state.own() && state.found() != null) {
      Listings.handedOver(pass, previous, state.found());
    }
    if (previous != null) {
      GivenUpState.note(pass, previous, state);
    }
    pass.actedOn =
        pass.actedOn.and(attempt.version(), InitialState.names(pass, candidate.origin()));
    if (attempt.purpose() != Purpose.RECOVERY) {
      pass.recoveryFailure = null;
    }
    if (!Goal.Start.of(candidate).repairs()) {
      pass.upgradeFailure = null;
    }

    Launch launch =
        new Launch(
            pass.now,
            gate.pod(),
            jobManager,
            state.snapshot(),
            candidate.origin().allowNonRestoredState(),
            checkpointing(graph),
            graph.checkpointTimeoutMillis(),
            graph.name(),
            graph.keepsMain(),
            graph.scalable(),
            steps(pass, candidate),
            previousRevision(rolledBackTo == null ? previous : rolledBackTo, attempt),
            Reruns.program(pass, attempt.version()),
            graph.traits());
    Storage storage =
        Storage.of(
            graph.checkpointDirectory(),
            graph.stopDirectory(),
            graph.archiveDirectory(),
            graph.stopDirectory() != null);
    Progress progress = Progress.NONE.withMainBusy(gate.mainBusy());
    Run run = new Run(attempt, launch, storage, progress, null, null, null);
    pass.current = run;
    pass.candidate = null;
    pass.suspended = false;
    pass.act(RunWatch.release(pass, run));

    String job = "Job " + attempt.jobId();
    pass.tell(
        "Released",
        job
            + (state.found() == null
                ? " starts with no state."
                : " starts from " + state.found().path() + "."));
    Notice warning = state.warning();
    if (warning != null) {
      pass.warn(warning.reason(), job + " " + warning.message());
    }
    return RunReport.of(pass, run);
  }

  private static @Nullable String previousRevision(@Nullable Run previous, Attempt attempt) {
    if (previous == null) {
      return null;
    }
    String revision = previous.attempt().version().revision();
    return previous.progress().provenAt() != null && !revision.equals(attempt.version().revision())
        ? revision
        : previous.launch().previousRevision();
  }

  private static StepTimes steps(Pass pass, Candidate candidate) {
    Run previous = pass.suspended ? null : pass.current;
    End end = previous == null ? null : previous.end();
    if (previous == null || end == null || end.outcome() == Outcome.FINISHED) {
      return new StepTimes(candidate.waitingSince(), candidate.builtAt(), null, null);
    }
    Stop stop = previous.stopping() ? previous.stop() : null;
    StepTimes earlier = previous.launch().steps();
    // A run that never got going did not end the downtime before it.
    Instant downAt =
        previous.progress().runningAt() == null && earlier != null && earlier.downAt() != null
            ? earlier.downAt()
            : stop != null ? stop.requestedAt() : end.at();
    return new StepTimes(candidate.waitingSince(), candidate.builtAt(), downAt, end.at());
  }

  /** What to return to if this attempt is not proven. */
  private static @Nullable Fallback fallback(
      Pass pass, Run previous, Attempt attempt, StateSearch.Located state) {
    // A snapshot of the version on trial closes the way back to the one before it.
    Fallback earlier = state.own() ? null : pass.fallback;
    if (attempt.purpose() == Purpose.RECOVERY) {
      return earlier;
    }
    if (!pass.policy.rollback()
        || (attempt.purpose() != Purpose.UPGRADE
            && attempt.purpose() != Purpose.RESUME
            && attempt.purpose() != Purpose.MOVE)) {
      return null;
    }
    Run good = wasGood(pass, previous) ? previous : earlier == null ? null : earlier.run();
    boolean differs =
        good != null
            && (attempt.purpose() == Purpose.MOVE
                || !good.attempt().version().revision().equals(attempt.version().revision()));
    return good != null && differs ? new Fallback(good, pass.now) : null;
  }

  private static boolean wasGood(Pass pass, Run run) {
    if (run.progress().provenAt() == null
        || run.end() == null
        || !Reruns.afterInterruption(pass, run)) {
      return false;
    }
    return switch (run.end().outcome()) {
      case STOPPED -> run.stop() != null && run.stop().wasHealthy();
      case LOST, CANCELLED -> !Goals.keepsFailing(pass);
      case FAILED, FINISHED -> false;
    };
  }

  /** Keeps the spec that failed from being tried again until it changes. */
  private static void noteRollback(Pass pass, Run failed, Attempt attempt) {
    if (failed.attempt().version().equals(attempt.version()) || Goals.asked(pass) != null) {
      return;
    }
    pass.upgradeFailure =
        Setbacks.forGood(
            pass,
            Reason.ROLLED_BACK,
            "Revision "
                + failed.attempt().version().revision()
                + " was rolled back to "
                + attempt.version().revision()
                + ". "
                + whyUnproven(pass, failed));
  }

  static String whyUnproven(Pass pass, Run failed) {
    String cause =
        failed.end() != null && failed.end().outcome() == Outcome.FAILED
            ? failed.end().message()
            : "It completed no checkpoint in "
                + Goals.timeToProve(pass, failed).toSeconds()
                + " s."
                + (failed.progress().warning() == null ? "" : " " + failed.progress().warning());
    FlinkView.KnownJob job = pass.job(failed);
    if (job != null && job.failure() != null && !cause.contains(job.failure())) {
      cause += " Its last failure: " + Report.sentence(job.failure());
    }
    return cause;
  }

  private static Checkpointing checkpointing(SubmitterState.Graph graph) {
    if (!graph.streaming()) {
      return Checkpointing.NEVER;
    }
    return graph.periodicCheckpoints() ? Checkpointing.PERIODIC : Checkpointing.ON_REQUEST;
  }
}
