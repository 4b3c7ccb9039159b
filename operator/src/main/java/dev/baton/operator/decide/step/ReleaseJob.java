package dev.baton.operator.decide.step;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.StepTimes;
import dev.baton.api.status.Stop;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.candidate.Submission;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.goal.Rescales;
import dev.baton.operator.decide.goal.Rollbacks;
import dev.baton.operator.decide.goal.UndoneVersions;
import dev.baton.operator.decide.goal.Watches;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.BuiltJob;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.snapshot.DroppedStates;
import dev.baton.operator.decide.snapshot.SnapshotRecords;
import dev.baton.operator.decide.snapshot.Sweeps;
import dev.baton.operator.decide.status.JobSummary;
import dev.baton.operator.observation.SubmitterState;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes the candidate the current run, and lets its submitter send the job. Once this status is
 * stored the job may have run, so it has to be fenced before any other starts. The run is {@code
 * status.current}, and its job is sent only once.
 */
public final class ReleaseJob implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    Attempt attempt = draft.candidate().attempt();
    RestorePoint point = draft.candidate().restorePoint();
    BuiltJob job = draft.candidate().builtJob();
    Launch launch = launch(draft, job);
    Fallback rollbackTarget = Rollbacks.targetForCandidate(draft);
    if (draft.job().exists()) {
      closePreviousRun(draft, goal, point);
    }
    draft
        .job()
        .recordHandledRequests(
            draft
                .job()
                .handledRequests()
                .and(attempt.version(), InitialState.names(draft, goal.origin())));
    if (goal.purpose() != Purpose.RECOVERY) {
      draft.failures().clearRecovery();
    }
    if (!goal.repairs()) {
      draft.failures().clearUpgrade();
    }
    Progress progress = Progress.NONE.withMainBusy(job.submitter().mainBusy());
    draft.release(launch, storage(job.graph()), progress, rollbackTarget);
    Watches.afterRelease(draft);
    Rescales.afterRelease(draft);
    UndoneVersions.track(draft);
    draft.send(Submission.release(draft));
    announce(draft, "Job " + attempt.jobId(), point);
    return Verdict.waiting(JobSummary.of(draft));
  }

  /** Takes note of all that must outlast the previous run's record in status. */
  private static void closePreviousRun(Draft draft, Start goal, RestorePoint point) {
    Run previous = draft.job().run();
    String revision = previous.attempt().version().revision();
    if (!revision.equals(goal.version().revision())) {
      String snapshot =
          point.own() && point.found() != null
              ? point.found().path()
              : draft.job().end().savepoint();
      draft
          .versions()
          .recordReplaced(
              revision,
              snapshot,
              goal.purpose().undoes() ? Reason.ROLLED_BACK.text() : failure(previous));
    }
    Sweeps.noteReplaced(draft, previous, point.found());
    if (point.own() && point.found() != null) {
      SnapshotRecords.handedOver(draft, previous, point.found());
    }
    DroppedStates.note(draft, previous, point);
  }

  /** A word for what was wrong with a run that is replaced; null if it worked. */
  private static @Nullable String failure(Run run) {
    boolean wasFailing =
        (run.end() != null && run.end().outcome() == Outcome.FAILED)
            || (run.stop() != null
                && run.stop().failingSince() != null
                && !(run.proven() && run.stop().wasHealthy()));
    return wasFailing
        ? Reason.JOB_FAILED.text()
        : run.proven() || Reruns.finished(run) ? null : "NotProven";
  }

  private static Launch launch(Draft draft, BuiltJob job) {
    CandidateDraft candidate = draft.candidate();
    SubmitterState.Graph graph = job.graph();
    return new Launch(
        draft.now(),
        job.submitter().pod(),
        Objects.requireNonNull(draft.clusterView(candidate.attempt()).jobManagerProcess()),
        draft.candidate().restorePoint().snapshot(),
        candidate.origin().allowNonRestoredState(),
        checkpointing(graph),
        graph.checkpointTimeoutMillis(),
        graph.name(),
        graph.keepsMain(),
        graph.scalable(),
        timings(draft),
        previousRevision(draft),
        Reruns.program(draft, candidate.attempt().version()),
        graph.traits(),
        candidate.origin().changedQueryState());
  }

  private static Storage storage(SubmitterState.Graph graph) {
    return Storage.of(
        graph.checkpointDirectory(),
        graph.stopDirectory(),
        graph.archiveDirectory(),
        graph.stopDirectory() != null);
  }

  private static Checkpointing checkpointing(SubmitterState.Graph graph) {
    if (!graph.streaming()) {
      return Checkpointing.NEVER;
    }
    return graph.periodicCheckpoints() ? Checkpointing.PERIODIC : Checkpointing.ON_REQUEST;
  }

  /** The times from which the metrics work out how long the start and its downtime took. */
  private static StepTimes timings(Draft draft) {
    CandidateDraft candidate = draft.candidate();
    if (!draft.job().exists()
        || draft.job().isSuspended()
        || draft.job().endedAs(Outcome.FINISHED)) {
      return new StepTimes(candidate.waitingSince(), candidate.builtAt(), null, null);
    }
    Run previous = draft.job().run();
    Instant endedAt = draft.job().end().at();
    StepTimes earlier = previous.launch().steps();
    Stop stop = previous.stopping() ? previous.stop() : null;
    Instant failingSince = stop == null ? null : stop.failingSince();
    // A job that never ran, or failed before its first checkpoint, did not end the downtime before
    // it.
    boolean gotNowhere =
        previous.progress().runningAt() == null
            || (!previous.proven()
                && (failingSince != null || draft.job().endedAs(Outcome.FAILED)));
    Instant downAt =
        gotNowhere && earlier != null && earlier.downAt() != null
            ? earlier.downAt()
            : failingSince != null ? failingSince : stop != null ? stop.requestedAt() : endedAt;
    return new StepTimes(candidate.waitingSince(), candidate.builtAt(), downAt, endedAt);
  }

  /** The last proven revision before the candidate's. A rolled-back one does not count. */
  private static @Nullable String previousRevision(Draft draft) {
    if (!draft.job().exists() || draft.candidate().hasPurpose(Purpose.REVERT)) {
      return null;
    }
    Attempt attempt = draft.candidate().attempt();
    Fallback target = draft.job().rollbackTarget();
    Run previous =
        attempt.purpose() == Purpose.ROLLBACK && target != null ? target.run() : draft.job().run();
    String revision = previous.attempt().version().revision();
    return previous.proven() && !revision.equals(attempt.version().revision())
        ? revision
        : previous.launch().previousRevision();
  }

  private static void announce(Draft draft, String job, RestorePoint point) {
    draft.inform(
        "Released",
        job
            + (point.found() == null
                ? " starts with no state."
                : " starts from " + point.found().path() + "."));
    Notice warning = point.warning();
    if (warning != null) {
      draft.warn(warning.reason(), job + " " + warning.message());
    }
  }
}
