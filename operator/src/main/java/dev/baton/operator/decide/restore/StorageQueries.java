package dev.baton.operator.decide.restore;

import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InitialSource;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult.Located;
import dev.baton.operator.decide.restore.SearchResult.Unresolved;
import dev.baton.operator.decide.snapshot.Sweeps;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterState.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts questions about storage to the candidate's submitter, and judges its answers. The submitter
 * has the user's file systems and credentials, which the operator lacks. It keeps each answer under
 * the question's id, so a question is asked again until its answer shows.
 */
public final class StorageQueries {
  private StorageQueries() {}

  /** Asks for the newest snapshot in a job's directories. */
  public static Action.Search ofJob(Draft draft, String id, String jobId, Storage storage) {
    return new Action.Search(
        draft.candidate().attempt().number(),
        id,
        Action.Scope.RUN,
        new Action.Searched(jobId, storage),
        null);
  }

  /** Asks for a snapshot, and says whether the candidate can restore it. */
  public static SearchResult search(Draft draft, Origin origin, Action.Search question) {
    return answer(draft, question.id())
        .map(answer -> judge(draft, origin, answer, answer.error(), false))
        .orElseGet(() -> new Unresolved(ask(draft, question)));
  }

  /** Reads the snapshot that the origin names. */
  static SearchResult named(Draft draft, Origin origin, String id) {
    String path = Objects.requireNonNull(origin.path());
    if (Sweeps.mayDelete(draft, path)) {
      String message =
          "Waiting for the sweeper to end, since it does not know that " + path + " is needed.";
      return new Unresolved(Verdict.waiting(Summary.of(Phase.CHECKING, Reason.CHECKING, message)));
    }
    // The path is part of the id, since a FlinkStateSnapshot can be replaced within one generation.
    int attempt = draft.candidate().attempt().number();
    return search(
        draft,
        origin,
        new Action.Search(attempt, id + "-" + Ids.hex(path), Action.Scope.RUN, null, path));
  }

  static Optional<Answer> answer(Draft draft, String id) {
    return draft.candidate().builtJob().submitter().answer(id);
  }

  static Verdict ask(Draft draft, Action.Search question) {
    draft.send(question.with(checks(draft)));
    return draft.job().isActive()
        ? Verdict.waiting(Reason.CHECKING, "Checking the new version against the newest snapshot.")
        : Verdict.waiting(
            Summary.of(
                Phase.LOCATING,
                Reason.LOCATING,
                "Looking in storage for the state to start from."));
  }

  /** A version that is only brought back has fitted its state before, and must not be held up. */
  private static Action.Checks checks(Draft draft) {
    CandidateDraft candidate = draft.candidate();
    boolean bringsBack = candidate.goal().repairs() && !candidate.hasPurpose(Purpose.REVERT);
    return new Action.Checks(
        !bringsBack && !candidate.isChecked(),
        changedQueryState(draft),
        draft.onlyChecks(),
        draft.onlyChecks() && draft.policy().rollout().checkOpensOperators()
            ? Timeouts.opening(draft.policy())
            : null);
  }

  private static ChangedQueryState changedQueryState(Draft draft) {
    return Objects.requireNonNullElse(
        draft.candidate().origin().changedQueryState(), ChangedQueryState.REFUSE);
  }

  /**
   * Says whether the candidate can start from what the submitter has found.
   *
   * @param own whether the last run wrote that snapshot
   */
  static SearchResult judge(
      Draft draft, Origin origin, Answer answer, @Nullable String error, boolean own) {
    boolean optional = origin.kind() == OriginKind.NEWEST_IF_READABLE;
    if (error != null) {
      String cause = Report.sentence(error);
      return optional
          ? new Located(RestorePoint.dropping(null, cause))
          : new Unresolved(
              Verdict.dropAndRetry(
                  Reason.STORAGE_UNREACHABLE,
                  "The new pods cannot read the job's state: "
                      + cause
                      + " "
                      + InitialSource.of(draft)
                          .adviceIfUnreadable(origin)
                          .orElse(howToReach(origin))));
    }
    SubmitterState.Found found = answer.snapshot();
    if (found == null) {
      return SearchResult.empty();
    }
    List<String> queryChanges = Objects.requireNonNullElse(answer.queryChanges(), List.of());
    boolean drops = changedQueryState(draft) == ChangedQueryState.DROP;
    List<String> problems = new ArrayList<>(drops ? List.of() : queryChanges);
    problems.addAll(answer.conflicts());
    if (!origin.allowNonRestoredState()) {
      problems.addAll(answer.unmatched());
    }
    if (problems.isEmpty()) {
      Notice dropped =
          queryChanges.isEmpty()
              ? null
              : new Notice(
                  true,
                  "StateDropped",
                  "starts without the state of the query's changed operators: "
                      + Report.sentence(String.join(" ", queryChanges)));
      return new Located(
          new RestorePoint(found, own, dropped != null || !answer.unmatched().isEmpty(), dropped));
    }
    String cause =
        Report.sentence(problems.stream().map(Report::sentence).collect(Collectors.joining(" ")));
    if (optional) {
      return new Located(RestorePoint.dropping(null, cause));
    }
    String message =
        "The job does not fit the state in "
            + found.path()
            + ": "
            + cause
            + (draft.candidate().hasPurpose(Purpose.REVERT) ? "" : howToFit(origin, answer, drops));
    // Once the job runs again it can take a savepoint, which allows more changes than a checkpoint.
    boolean mayBeTransient =
        draft.job().isActive() && !draft.job().isHealthy() && !answer.conflicts().isEmpty();
    return new Unresolved(
        mayBeTransient
            ? Verdict.dropAndRetry(Reason.STATE_INCOMPATIBLE, message)
            : Verdict.dropForGood(Reason.STATE_INCOMPATIBLE, message));
  }

  private static String howToReach(Origin origin) {
    return origin.kind() == OriginKind.STORED
        ? "Check the directories, volumes and credentials. To start without what an earlier resource may have left there, set spec.job.resumeFromStorage to false."
        : "Check the volumes and credentials. If the state is gone for good, name other state with spec.job.savepointRedeployNonce.";
  }

  private static String howToFit(Origin origin, Answer answer, boolean dropsChangedState) {
    String fix =
        answer.queryChanges() != null && !dropsChangedState
            ? " Undo that change, or set spec.job.changedQueryState to Drop: the changed operators then start empty, and all others keep their state, as the sources do their offsets."
            : answer.conflicts().isEmpty()
                ? " Give the operator its old uid back, or set spec.job.allowNonRestoredState to drop that state."
                : " Undo that change, or set spec.job.upgradeMode to stateless to drop all state.";
    return origin.kind() == OriginKind.STORED
        ? fix
            + " An earlier resource of this name wrote it. To start without it, set spec.job.resumeFromStorage to false."
        : fix;
  }
}
