package dev.baton.operator.decide.restore;

import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.RunEnd;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterState.Answer;
import java.util.Optional;

/**
 * Learns from storage what the current job did while Baton was not looking. It may have finished,
 * so that it must not run again, or have completed a checkpoint, so that it must not be rolled
 * back. Each method is done if the candidate may go on.
 */
final class UnseenEnd {
  private UnseenEnd() {}

  /** For a candidate that needs no state, and would otherwise not look at storage. */
  static Verdict beforeEmptyStart(Draft draft, String id) {
    Run run = draft.job().run();
    boolean finishMatters =
        Reruns.mayHaveFinished(run)
            && !Reruns.requestedBy(draft, draft.candidate().attempt().version());
    if (draft.job().isActive()
        || !run.storage().recorded()
        || (!finishMatters && !draft.job().canRollBack())) {
      return Verdict.done();
    }
    Answer answer = StorageQueries.answer(draft, id).orElse(null);
    if (answer == null) {
      return ask(draft, id, run.storage());
    }
    Verdict verdict = finishMatters ? requireUnfinished(draft, answer) : Verdict.done();
    if (verdict.isDone()
        && (answer.error() != null
            || answer.snapshot() != null
            || "FINISHED".equals(answer.archivedState()))) {
      draft.job().ruleOutRollback();
    }
    return verdict;
  }

  /** For a candidate that has the answer to its search for the current job's newest state. */
  static Verdict beforeRestore(Draft draft, String id, Answer answer, boolean own) {
    CandidateDraft candidate = draft.candidate();
    boolean rollback = candidate.attempt().purpose() == Purpose.ROLLBACK;
    if (answer.error() == null) {
      if (showsFinish(answer, own)) {
        return finished(draft);
      }
      return own && answer.snapshot() != null && rollback
          ? provenAfterAll(draft, answer.snapshot())
          : Verdict.done();
    }
    if (candidate.origin().kind() != OriginKind.NEWEST_IF_READABLE) {
      return Verdict.done();
    }
    // The job may start without its unreadable checkpoints, but not if it has finished.
    Verdict archive = inArchive(draft, id + "-archive");
    if (!archive.isDone()) {
      return archive;
    }
    if (!rollback) {
      // What cannot be read may be a checkpoint of the unproven version.
      draft.job().ruleOutRollback();
      return Verdict.done();
    }
    // A lost job may have finished, and its own recovery can read storage that a rollback cannot.
    return draft.job().endedAs(Outcome.LOST) && !Reruns.staysDown(draft)
        ? unreadable(draft, answer.error())
        : Verdict.done();
  }

  private static Verdict inArchive(Draft draft, String id) {
    String archive = draft.job().storage().archiveDirectory();
    if (archive == null || !Reruns.mayHaveFinished(draft.job().run())) {
      return Verdict.done();
    }
    Optional<Answer> answer = StorageQueries.answer(draft, id);
    return answer.isPresent()
        ? requireUnfinished(draft, answer.get())
        : ask(draft, id, Storage.of(null, null, archive, false));
  }

  private static Verdict ask(Draft draft, String id, Storage storage) {
    return StorageQueries.ask(draft, StorageQueries.ofJob(draft, id, draft.job().id(), storage));
  }

  private static Verdict requireUnfinished(Draft draft, Answer answer) {
    if (answer.error() != null) {
      return unreadable(draft, answer.error());
    }
    return showsFinish(answer, answer.snapshot() != null) ? finished(draft) : Verdict.done();
  }

  private static Verdict unreadable(Draft draft, String error) {
    return Verdict.dropAndRetry(
        Reason.STORAGE_UNREACHABLE,
        "The new pods cannot see whether job "
            + draft.job().id()
            + " has finished: "
            + Report.sentence(error)
            + " Check the volumes and credentials. To run the job whether or not it has, change spec.restartNonce.");
  }

  /** Flink archives a job that was stopped with a savepoint as FINISHED too. */
  private static boolean showsFinish(Answer answer, boolean own) {
    return "FINISHED".equals(answer.archivedState())
        && !(own && answer.snapshot() != null && answer.snapshot().savepoint());
  }

  private static Verdict finished(Draft draft) {
    draft.candidate().discard();
    RunEnd.record(
        draft,
        Outcome.FINISHED,
        "Job " + draft.job().id() + " has finished, as Flink's archive shows.",
        null,
        draft.job().state() == RunState.FENCED);
    return Verdict.waiting(
        Summary.of(Phase.LOCATING, Reason.LOCATING, "The job turns out to have finished."));
  }

  /** The job may have committed output with that snapshot, so it is not rolled back. */
  private static Verdict provenAfterAll(Draft draft, SubmitterState.Found found) {
    draft.candidate().discard();
    draft.job().markProven(found.checkpointId());
    String message =
        "Job "
            + draft.job().id()
            + " completed "
            + found.path()
            + " after all, so it is not rolled back.";
    draft.inform("Proven", message);
    return Verdict.waiting(Summary.of(Phase.LOCATING, Reason.LOCATING, message));
  }
}
