package dev.baton.operator.decide.restore;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InitialSource;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.RunEnd;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult.Located;
import dev.baton.operator.decide.restore.SearchResult.Unresolved;
import dev.baton.operator.observation.Lineage;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterState.Answer;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the state for a resource's first job. That is what its predecessor, a deleted resource of
 * the same name, has left in storage, or else what the spec names.
 *
 * <p>If {@code job.resumeFromStorage} is true and there is no predecessor, state of this name from
 * another namespace, or state without Baton's records, stalls as {@code StateAmbiguous}. If the
 * field is unset, the job starts without that state, with the warning {@code StateIgnored} if it
 * starts empty. State without records stalls then too, if its job id looks like one of Baton's and
 * no other job shares the directories.
 */
final class PredecessorState {
  private static final String HOW_TO_START_EMPTY =
      " To start without it, set spec.job.resumeFromStorage to false.";

  private PredecessorState() {}

  static SearchResult search(Draft draft, String id) {
    CandidateDraft candidate = draft.candidate();
    if (candidate.origin().kind() != OriginKind.STORED) {
      return SearchResult.empty();
    }
    if (draft.candidate().builtJob().graph().stopDirectory() == null) {
      return namedInSpec(draft, id);
    }
    Action.Search question =
        new Action.Search(
            candidate.attempt().number(),
            id + "-stored-" + Ids.hex(String.valueOf(candidate.origin().path())),
            Action.Scope.PREDECESSORS,
            null,
            null);
    Answer answer = StorageQueries.answer(draft, question.id()).orElse(null);
    if (answer == null) {
      return new Unresolved(StorageQueries.ask(draft, question));
    }
    if (answer.error() != null) {
      return StorageQueries.judge(draft, candidate.origin(), answer, answer.error(), false);
    }
    if (answer.predecessor() != null) {
      return fromPredecessor(draft, answer.predecessor(), answer, id);
    }
    if (!answer.candidates().isEmpty()) {
      return ambiguous(answer.candidates());
    }
    if (answer.snapshot() != null) {
      return drop(
          Reason.SUBMITTER_LOST,
          "The submitter is of an earlier release, and cannot tell whose state it has found.");
    }
    if (specRequiresResume(draft) && !answer.strangers().isEmpty()) {
      return ambiguous(answer.strangers());
    }
    SearchResult named = namedInSpec(draft, id);
    return named.isEmpty() ? emptyBeside(answer) : named;
  }

  private static SearchResult fromPredecessor(
      Draft draft, SubmitterState.Predecessor predecessor, Answer answer, String id) {
    String earlier = "An earlier resource of this name (UID " + predecessor.uid() + ")";
    if (!predecessor.local() && !predecessor.ended() && !specRequiresResume(draft)) {
      return drop(
          Reason.PREDECESSOR_MAY_RUN,
          earlier
              + " has state in the job's directories. Nothing shows that it was in this Kubernetes cluster, or that its job "
              + predecessor.jobId()
              + " has ended. Once you know that it runs no more, set spec.job.resumeFromStorage to true."
              + HOW_TO_START_EMPTY);
    }
    Lineage lineage = predecessor.lineage();
    if (lineage == null
        && !specRequiresResume(draft)
        && (predecessor.finished() || specNamesOtherSnapshot(draft, predecessor))) {
      return drop(
          Reason.STATE_AMBIGUOUS,
          earlier
              + (predecessor.finished()
                  ? " ran its job to the end, and its records do not show with which program. To run the job, set spec.job.resumeFromStorage to false."
                  : " has state, and its records do not show whether the spec's initial snapshot is older. To go on from that state, set spec.job.resumeFromStorage to true."
                      + HOW_TO_START_EMPTY));
    }
    if (lineage != null) {
      draft.job().recordHandledRequests(lineage.actedOn());
      if (specAsksForItsSnapshot(draft)) {
        return namedInSpec(draft, id);
      }
      if (predecessor.finished() && !specAsksToRunAgain(draft, lineage)) {
        return finished(
            draft, earlier + " has run this job to its end, as job " + predecessor.jobId() + ".");
      }
    }
    if (predecessor.mayHaveFinished()
        && !specRequiresResume(draft)
        && (lineage == null || !specAsksToRunAgain(draft, lineage))) {
      return drop(
          Reason.STATE_AMBIGUOUS,
          earlier
              + " has left no checkpoint, and had no jobmanager.archive.fs.dir to show whether it ran this job to its end. To run the job all the same, change spec.restartNonce or set spec.job.resumeFromStorage to true.");
    }
    if (!answer.candidates().isEmpty()) {
      return ambiguous(answer.candidates());
    }
    SubmitterState.Found found = answer.snapshot();
    if (found == null) {
      // The predecessor had no state left, and had moved on from any snapshot that it began with.
      return lineage != null ? SearchResult.empty() : namedInSpec(draft, id);
    }
    SearchResult result =
        StorageQueries.judge(draft, draft.candidate().origin(), answer, null, false);
    return result instanceof Located ? StateAge.unlessTooOld(draft, found, result) : result;
  }

  /** Whether the spec states that there is a predecessor, and that it no longer runs. */
  private static boolean specRequiresResume(Draft draft) {
    return draft.policy().restoring().resume() == Policy.Resume.ALWAYS;
  }

  private static boolean specNamesOtherSnapshot(
      Draft draft, SubmitterState.Predecessor predecessor) {
    List<String> names = InitialState.names(draft, draft.candidate().origin());
    return !names.isEmpty()
        && (predecessor.beganWith() == null
            || !names.contains(SnapshotPaths.identity(predecessor.beganWith())));
  }

  /**
   * The spec's snapshot is not used if the predecessor's spec named it too, since it was then
   * merely left in the manifest.
   */
  private static boolean specAsksForItsSnapshot(Draft draft) {
    CandidateDraft candidate = draft.candidate();
    List<String> names = InitialState.names(draft, candidate.origin());
    HandledStartRequests actedOn = draft.job().handledRequests();
    return !names.isEmpty()
        && (Collections.disjoint(names, actedOn.initialSnapshots())
            || actedOn.isNewRedeploy(candidate.attempt().version().savepointRedeployNonce()));
  }

  private static boolean specAsksToRunAgain(Draft draft, Lineage lineage) {
    Version version = draft.candidate().attempt().version();
    return draft.job().handledRequests().isNewRestart(version.restartNonce())
        || Reruns.differs(lineage.program(), Reruns.program(draft, version));
  }

  /** Records the candidate as a run that has finished. Its job is never submitted. */
  private static SearchResult finished(Draft draft, String message) {
    Launch launch =
        new Launch(
            draft.now(),
            draft.candidate().builtJob().submitter().pod(),
            "none",
            null,
            false,
            Checkpointing.NEVER,
            0,
            null,
            false,
            null,
            null,
            null,
            Reruns.program(draft, draft.candidate().attempt().version()),
            null,
            null);
    draft.failures().clearUpgrade();
    draft.recordWithoutRelease(launch);
    RunEnd.record(draft, Outcome.FINISHED, message, null, true);
    return new Unresolved(Verdict.waiting(Reason.LOCATING, message));
  }

  /** Starts from the snapshot that the spec names, or else empty. */
  private static SearchResult namedInSpec(Draft draft, String id) {
    Origin origin = draft.candidate().origin();
    if (origin.path() != null) {
      return StorageQueries.named(
          draft, new Origin(OriginKind.PATH, origin.path(), origin.allowNonRestoredState()), id);
    }
    return InitialSource.of(draft).requiresSnapshot()
        ? new Unresolved(Verdict.waiting(InitialState.unavailable(draft)))
        : SearchResult.empty();
  }

  private static SearchResult ambiguous(List<String> snapshots) {
    return drop(
        Reason.STATE_AMBIGUOUS,
        "Baton cannot tell which state in the job's directories is its newest: "
            + Report.sentence(String.join("; ", snapshots))
            + " Name one as spec.job.initialSavepointPath, and set spec.job.resumeFromStorage to false until the job runs.");
  }

  private static SearchResult drop(Reason reason, String message) {
    return new Unresolved(Verdict.dropAndRetry(reason, message));
  }

  /** Starts empty, with a warning if the directories hold state that may have been meant. */
  private static SearchResult emptyBeside(Answer answer) {
    List<String> state =
        Stream.concat(answer.strangers().stream(), answer.others().stream()).limit(3).toList();
    if (state.isEmpty()) {
      return SearchResult.empty();
    }
    Notice warning =
        new Notice(
            true,
            "StateIgnored",
            "starts empty beside existing state: "
                + Report.sentence(String.join("; ", state))
                + " To go back to that state, name it as spec.job.initialSavepointPath and change spec.job.savepointRedeployNonce.");
    return new Located(new RestorePoint(null, false, false, warning));
  }
}
