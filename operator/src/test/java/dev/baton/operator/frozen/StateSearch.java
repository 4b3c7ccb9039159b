package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SubmitterState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Steps 3 and 6: asks the candidate's submitter for the state, and judges its answer. */
final class StateSearch {
  private StateSearch() {}

  sealed interface Result {}

  /** The answer is outstanding, or it has ended the candidate. */
  record NotYet(Report report) implements Result {}

  /**
   * The state to start from.
   *
   * @param own whether the last run wrote it
   * @param partial whether some of it is dropped, as allowNonRestoredState lets it be
   * @param warning says, of the new job, that state which may exist is left behind
   */
  record Located(
      SubmitterState.@Nullable Found found, boolean own, boolean partial, @Nullable Notice warning)
      implements Result {
    static final Located NOTHING = new Located(null, false, false, null);

    static Located dropping(SubmitterState.@Nullable Found found, @Nullable String why) {
      return new Located(
          found,
          false,
          false,
          why == null
              ? null
              : new Notice(
                  true, "StateDropped", "starts without the state of the one before it: " + why));
    }

    @Nullable StoredSnapshot snapshot() {
      return found == null ? null : new StoredSnapshot(found.path(), found.checkpointId());
    }
  }

  /** Whether the running job is to be stopped with its state for this candidate. */
  static boolean keepsState(Candidate candidate) {
    return candidate.origin().kind() == OriginKind.NEWEST
        && candidate.attempt().purpose() != Purpose.ROLLBACK;
  }

  /** Step 3, while the old job runs. */
  static Result check(Pass pass, Candidate candidate, SubmitterState gate, Run live) {
    boolean upgrade = keepsState(candidate);
    Run run = upgrade ? Stopping.withStopDirectory(pass, live) : live;
    if (upgrade && awaitsFirstSnapshot(pass, candidate, run)) {
      return new NotYet(
          Report.of(
              Phase.CHECKING,
              Reason.CHECKING,
              "Asking the running job for a first snapshot to check the new version against."));
    }
    Result result = search(pass, candidate, gate, "check");
    if (upgrade
        && result instanceof Located located
        && !located.own()
        && borrowsDirectory(pass, run)) {
      return new NotYet(
          Setbacks.candidateFailed(
              pass,
              candidate,
              Reason.STORAGE_UNREACHABLE,
              "The running job was started without a state directory, and no savepoint of it appeared in "
                  + run.storage().stopDirectory()
                  + ". Use a directory that its pods reach too, or set spec.job.upgradeMode to stateless for one upgrade."));
    }
    return result;
  }

  /**
   * Step 3 once more: a last checkpoint may have failed because the storage has gone down since.
   */
  static Result checkAgain(Pass pass, Candidate candidate, SubmitterState gate, Run live) {
    return search(
        pass, candidate, gate, "check-again-" + Objects.requireNonNull(live.stop()).serial());
  }

  /** Step 6, once the old job is fenced, which makes the answer final. */
  static Result locate(Pass pass, Candidate candidate, SubmitterState gate) {
    Result result = search(pass, candidate, gate, "locate");
    Run run = pass.current;
    boolean repeatsOutput =
        run != null
            && candidate.attempt().purpose() == Purpose.RECOVERY
            && !Reruns.afterInterruption(pass, run);
    return repeatsOutput && result instanceof Located
        ? UnseenEnd.cutShort(pass, Objects.requireNonNull(run))
        : result;
  }

  private static Result search(Pass pass, Candidate candidate, SubmitterState gate, String step) {
    Origin origin = candidate.origin();
    Run run = pass.current;
    // An answer from before the run's first checkpoint would look like lost state after it.
    Long remembered = run == null ? null : run.progress().checkpointId();
    String id =
        step + "-" + pass.intent.generation() + "-" + Objects.requireNonNullElse(remembered, 0L);
    if (origin.kind() == OriginKind.PATH) {
      return named(pass, candidate, gate, id);
    }
    if (run == null) {
      return Inheritance.search(pass, candidate, gate, id);
    }
    if (origin.kind() == OriginKind.EMPTY) {
      return UnseenEnd.beforeEmptyStart(pass, candidate, gate, id + "-end", run);
    }
    Result newest = newestOf(pass, candidate, gate, id, run);
    Fallback fallback = pass.fallback;
    if (candidate.attempt().purpose() == Purpose.ROLLBACK
        && fallback != null
        && newest.equals(Located.NOTHING)) {
      // The failed version started empty, so the state to return to lies with its predecessor.
      return newestOf(pass, candidate, gate, id + "-fallback", fallback.run());
    }
    return newest;
  }

  /** Reads the snapshot that the candidate's origin names. */
  static Result named(Pass pass, Candidate candidate, SubmitterState gate, String id) {
    String path = Objects.requireNonNull(candidate.origin().path());
    if (Sweeping.threatens(pass, path)) {
      return new NotYet(
          Report.of(
              Phase.CHECKING,
              Reason.CHECKING,
              "Waiting for the sweeper to end, since it does not know that "
                  + path
                  + " is needed."));
    }
    // A FlinkStateSnapshot can be replaced by another of its name within one generation.
    Action.Search question =
        new Action.Search(
            candidate.attempt().number(), id + "-" + Ids.hex(path), Action.Scope.RUN, null, path);
    SubmitterState.Answer answer = gate.answer(question.id()).orElse(null);
    return answer == null
        ? ask(pass, question)
        : judge(pass, candidate, answer, answer.error(), false);
  }

  private static Result newestOf(
      Pass pass, Candidate candidate, SubmitterState gate, String id, Run run) {
    Action.Search question = question(pass, candidate, id, run);
    if (question.run() == null && question.otherwise() == null) {
      return withoutOwnSnapshot(pass, candidate, run, Located.NOTHING);
    }
    SubmitterState.Answer answer = gate.answer(id).orElse(null);
    if (answer == null) {
      return ask(pass, question);
    }
    SubmitterState.Found found = answer.snapshot();
    boolean own = found != null && (found.own() || finalSavepoint(run) != null);
    if (run.equals(pass.current) && answer.error() == null) {
      if (UnseenEnd.showsFinish(answer, own)) {
        return UnseenEnd.finished(pass, run);
      }
      if (own && found != null && candidate.attempt().purpose() == Purpose.ROLLBACK) {
        return provenAfterAll(pass, run, found);
      }
    }
    if (answer.error() != null
        && candidate.origin().kind() == OriginKind.NEWEST_IF_READABLE
        && run.equals(pass.current)) {
      Result end = UnseenEnd.inArchive(pass, candidate, gate, id, run);
      if (end != null) {
        return end;
      }
      if (candidate.attempt().purpose() == Purpose.ROLLBACK
          && UnseenEnd.ownPodsCanTell(pass, run)) {
        return UnseenEnd.unreadable(pass, candidate, run, answer.error());
      }
      // What cannot be read may be a checkpoint of the version on trial.
      pass.fallback = candidate.attempt().purpose() == Purpose.ROLLBACK ? pass.fallback : null;
    }
    String error = answer.error() != null ? answer.error() : missing(run, found);
    Result result = judge(pass, candidate, answer, error, own);
    if (!(result instanceof Located located) || located.warning() != null) {
      return result;
    }
    Result stale =
        found == null || Staleness.excused(pass, candidate, run, own)
            ? null
            : Staleness.judge(pass, candidate, found);
    return stale != null ? stale : own ? result : withoutOwnSnapshot(pass, candidate, run, located);
  }

  private static Result withoutOwnSnapshot(
      Pass pass, Candidate candidate, Run run, Located source) {
    if (run.end() != null
        && candidate.origin().kind() == OriginKind.NEWEST
        && Durability.lostWith(run)) {
      return new NotYet(
          Setbacks.candidateFailed(
              pass, candidate, Reason.STATE_NOT_DURABLE, Durability.message(run)));
    }
    return unsaved(run) == null ? source : Located.dropping(source.found(), unsaved(run));
  }

  /** Why a run that left no snapshot may have had state all the same. */
  private static @Nullable String unsaved(Run run) {
    boolean hadState =
        run.launch().checkpointing() != Checkpointing.NEVER && run.progress().provenAt() != null;
    return hadState && run.storage().checkpointDirectory() == null
        ? "the last run had no checkpoint directory."
        : null;
  }

  private static Action.Search question(Pass pass, Candidate candidate, String id, Run run) {
    int attempt = candidate.attempt().number();
    Storage storage = run.storage().withSavepointDirectories(Taking.directories(pass, run));
    if (finalSavepoint(run) != null) {
      // A standby JobManager may have run the job on from before that savepoint, and past it.
      boolean rerunnable = ClusterView.failsOver(run.launch().jobManagerProcess());
      return new Action.Search(
          attempt,
          id,
          Action.Scope.RUN,
          rerunnable ? new Action.Searched(run.attempt().jobId(), storage) : null,
          finalSavepoint(run));
    }
    StoredSnapshot restoredFrom = run.launch().restoredFrom();
    boolean nowhere =
        storage.checkpointDirectory() == null
            && storage.stopDirectory() == null
            && storage.archiveDirectory() == null;
    Action.NextSnapshot next =
        run.end() == null && candidate.checkedAt() == null && keepsState(candidate)
            ? Stopping.nextSnapshot(pass, run)
            : Action.NextSnapshot.NONE;
    return new Action.Search(
        attempt,
        id,
        Action.Scope.RUN,
        nowhere
            ? null
            : new Action.Searched(run.attempt().jobId(), storage, run.stop() == null, next),
        restoredFrom == null ? null : restoredFrom.path());
  }

  /** Less than status remembers is an error, never "no state". */
  private static @Nullable String missing(Run run, SubmitterState.@Nullable Found found) {
    Long remembered = run.progress().checkpointId();
    String directory = run.storage().checkpointDirectory();
    if (remembered == null
        || directory == null
        || finalSavepoint(run) != null
        || (found != null && found.own() && found.checkpointId() >= remembered)) {
      return null;
    }
    return "the job completed checkpoint " + remembered + ", but nothing as new is in " + directory;
  }

  static Result judge(
      Pass pass,
      Candidate candidate,
      SubmitterState.Answer answer,
      @Nullable String error,
      boolean own) {
    Origin origin = candidate.origin();
    boolean optional = origin.kind() == OriginKind.NEWEST_IF_READABLE;
    if (error != null) {
      String cause = Report.sentence(error);
      String fix =
          pass.current == null && pass.policy.restoring().fromApache()
              ? " Give them the volumes and credentials of the Apache operator's job."
              : origin.kind() == OriginKind.PATH
                  ? (pass.policy.restoring().snapshotName() == null
                      ? " Check spec.job.initialSavepointPath."
                      : " Check spec.job.initialSnapshotName.")
                  : origin.kind() == OriginKind.STORED
                      ? " Check the directories, volumes and credentials. To start without what an earlier resource may have left there, set spec.job.resumeFromStorage to false."
                      : " Check the volumes and credentials. If the state is gone for good, name other state with spec.job.savepointRedeployNonce.";
      return optional
          ? Located.dropping(null, cause)
          : new NotYet(
              Setbacks.candidateFailed(
                  pass,
                  candidate,
                  Reason.STORAGE_UNREACHABLE,
                  "The new pods cannot read the job's state: " + cause + fix));
    }
    SubmitterState.Found found = answer.snapshot();
    if (found == null) {
      return Located.NOTHING;
    }
    List<String> problems = new ArrayList<>(answer.conflicts());
    if (!origin.allowNonRestoredState()) {
      problems.addAll(answer.unmatched());
    }
    if (problems.isEmpty()) {
      return new Located(found, own, !answer.unmatched().isEmpty(), null);
    }
    String cause =
        Report.sentence(problems.stream().map(Report::sentence).collect(Collectors.joining(" ")));
    String fix =
        answer.conflicts().isEmpty()
            ? " Give the operator its old uid back, or set spec.job.allowNonRestoredState to drop that state."
            : " Undo that change, or set spec.job.upgradeMode to stateless to drop all state.";
    if (origin.kind() == OriginKind.STORED) {
      fix +=
          " An earlier resource of this name wrote it. To start without it, set spec.job.resumeFromStorage to false.";
    }
    if (optional) {
      return Located.dropping(null, cause);
    }
    String message = "The job does not fit the state in " + found.path() + ": " + cause + fix;
    Run live = pass.live();
    // Once the job runs again it can take a savepoint, which carries more than its checkpoint.
    boolean mayPass = live != null && !pass.healthy(live) && !answer.conflicts().isEmpty();
    return new NotYet(
        mayPass
            ? Setbacks.candidateFailed(pass, candidate, Reason.STATE_INCOMPATIBLE, message)
            : Setbacks.candidateRejected(pass, candidate, Reason.STATE_INCOMPATIBLE, message));
  }

  static Result ask(Pass pass, Action.Search question) {
    pass.act(question);
    return new NotYet(
        pass.live() != null
            ? Report.of(
                Phase.CHECKING,
                Reason.CHECKING,
                "Checking the new version against the newest snapshot.")
            : Report.of(
                Phase.LOCATING,
                Reason.LOCATING,
                "Looking in storage for the state to start from."));
  }

  /** Output may have been committed with that snapshot, so the way back is closed. */
  private static Result provenAfterAll(Pass pass, Run run, SubmitterState.Found found) {
    pass.candidate = null;
    pass.current = run.withProgress(RunWatch.proven(pass, run.progress(), found.checkpointId()));
    String message =
        "Job "
            + run.attempt().jobId()
            + " completed "
            + found.path()
            + " after all, so it is not rolled back.";
    pass.tell("Proven", message);
    return new NotYet(Report.of(Phase.LOCATING, Reason.LOCATING, message));
  }

  private static boolean awaitsFirstSnapshot(Pass pass, Candidate candidate, Run run) {
    FlinkView.KnownJob job = pass.job(run);
    Instant since = candidate.builtAt();
    if (job == null
        || !job.healthy()
        || since == null
        || run.launch().checkpointing() == Checkpointing.NEVER) {
      return false;
    }
    Storage storage = run.storage();
    String folder = "/check-" + candidate.attempt().number();
    boolean hasOne =
        storage.checkpointDirectory() != null
            ? job.checkpointId() != null
            : job.savepoint() != null && job.savepoint().path().contains(folder + "/");
    boolean restored = storage.recorded() && run.launch().restoredFrom() != null;
    Duration patience =
        storage.recorded()
            ? Patience.shorter(run.launch().checkpointTimeout(), Patience.OPTIONAL_CHECKPOINT)
            : run.launch().checkpointTimeout();
    if (hasOne || restored || storage.stopDirectory() == null || pass.elapsed(since, patience)) {
      return false;
    }
    if (storage.checkpointDirectory() != null) {
      RunWatch.askForCheckpoint(pass, run, job, since);
    } else {
      String triggerId = Ids.trigger(job.jobId(), "check", candidate.attempt().number());
      pass.act(
          new Action.Savepoint(
              run.attempt().cluster(),
              job.jobId(),
              triggerId,
              storage.stopDirectory() + folder,
              Stopping.nativeFormat(pass, run),
              false,
              false));
    }
    return true;
  }

  private static boolean borrowsDirectory(Pass pass, Run run) {
    return !run.storage().recorded()
        && run.storage().stopDirectory() != null
        && pass.healthy(run)
        && run.launch().checkpointing() != Checkpointing.NEVER;
  }

  private static @Nullable String finalSavepoint(Run run) {
    return run.end() == null ? null : run.end().savepoint();
  }
}
