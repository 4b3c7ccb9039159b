package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.frozen.StateSearch.Located;
import dev.baton.operator.observation.SubmitterState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks storage how a run ended, before a successor that does not need its state. */
final class UnseenEnd {
  private UnseenEnd() {}

  /** The run may have finished unseen, or have completed a checkpoint that closes the way back. */
  static StateSearch.Result beforeEmptyStart(
      Pass pass, Candidate candidate, SubmitterState gate, String id, Run run) {
    boolean decisive =
        Reruns.mayHaveFinished(run) && !Reruns.askedBy(pass, run, candidate.attempt().version());
    if (run.end() == null || !run.storage().recorded() || (!decisive && pass.fallback == null)) {
      return Located.NOTHING;
    }
    StateSearch.Result end = search(pass, candidate, gate, id, run, run.storage(), decisive);
    if (end == null
        && gate.answer(id)
            .filter(
                answer ->
                    answer.error() != null
                        || answer.snapshot() != null
                        || "FINISHED".equals(answer.archivedState()))
            .isPresent()) {
      pass.fallback = null;
    }
    return Objects.requireNonNullElse(end, Located.NOTHING);
  }

  /** For a stateless job whose checkpoints cannot be read. Null if it has not finished. */
  static StateSearch.@Nullable Result inArchive(
      Pass pass, Candidate candidate, SubmitterState gate, String id, Run run) {
    String archive = run.storage().archiveDirectory();
    return archive == null || !Reruns.mayHaveFinished(run)
        ? null
        : search(
            pass,
            candidate,
            gate,
            id + "-archive",
            run,
            Storage.of(null, null, archive, false),
            true);
  }

  private static StateSearch.@Nullable Result search(
      Pass pass,
      Candidate candidate,
      SubmitterState gate,
      String id,
      Run run,
      Storage storage,
      boolean decisive) {
    SubmitterState.Answer answer = gate.answer(id).orElse(null);
    if (answer == null) {
      return StateSearch.ask(
          pass,
          new Action.Search(
              candidate.attempt().number(),
              id,
              Action.Scope.RUN,
              new Action.Searched(run.attempt().jobId(), storage),
              null));
    }
    if (decisive && answer.error() != null) {
      return unreadable(pass, candidate, run, answer.error());
    }
    return decisive && showsFinish(answer, answer.snapshot() != null) ? finished(pass, run) : null;
  }

  /** A lost job may have finished, and its recovery reads storage that a rollback may not. */
  static boolean ownPodsCanTell(Pass pass, Run run) {
    End end = run.end();
    return end != null && end.outcome() == Outcome.LOST && !Goals.staysDown(pass, run, end);
  }

  static StateSearch.Result unreadable(Pass pass, Candidate candidate, Run run, String error) {
    return new StateSearch.NotYet(
        Setbacks.candidateFailed(
            pass,
            candidate,
            Reason.STORAGE_UNREACHABLE,
            "The new pods cannot see whether job "
                + run.attempt().jobId()
                + " has finished: "
                + Report.sentence(error)
                + " Check the volumes and credentials. To run the job whether or not it has, change spec.restartNonce."));
  }

  /** A stop with a savepoint is archived as FINISHED too. */
  static boolean showsFinish(SubmitterState.Answer answer, boolean own) {
    return "FINISHED".equals(answer.archivedState())
        && !(own && answer.snapshot() != null && answer.snapshot().savepoint());
  }

  /** The job ended unseen, and took its checkpoints with it. */
  static StateSearch.Result finished(Pass pass, Run run) {
    pass.candidate = null;
    RunWatch.end(
        pass,
        run,
        Outcome.FINISHED,
        "Job " + run.attempt().jobId() + " has finished, as Flink's archive shows.",
        null,
        run.end() != null && run.end().fenced());
    return new StateSearch.NotYet(
        Report.of(Phase.LOCATING, Reason.LOCATING, "The job turns out to have finished."));
  }

  /** A batch job that is known not to have finished has failed, whatever cut it short. */
  static StateSearch.Result cutShort(Pass pass, Run run) {
    pass.candidate = null;
    RunWatch.end(
        pass, run, Outcome.FAILED, Objects.requireNonNull(run.end()).message(), null, true);
    return new StateSearch.NotYet(RunReport.of(pass, Objects.requireNonNull(pass.current)));
  }
}
