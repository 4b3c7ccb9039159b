package dev.baton.operator.frozen;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.frozen.StateSearch.Located;
import dev.baton.operator.observation.Lineage;
import dev.baton.operator.observation.SubmitterState;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Step 6 for a resource's first run: does it go on from an earlier resource of its name? */
final class Inheritance {
  private static final String AFRESH =
      " To start without it, set spec.job.resumeFromStorage to false.";

  private Inheritance() {}

  static StateSearch.Result search(Pass pass, Candidate candidate, SubmitterState gate, String id) {
    if (candidate.origin().kind() != OriginKind.STORED) {
      return Located.NOTHING;
    }
    if (gate.graph() == null || gate.graph().stopDirectory() == null) {
      return named(pass, candidate, gate, id);
    }
    Action.Search question =
        new Action.Search(
            candidate.attempt().number(),
            id + "-stored-" + Ids.hex(String.valueOf(candidate.origin().path())),
            Action.Scope.PREDECESSORS,
            null,
            null);
    SubmitterState.Answer answer = gate.answer(question.id()).orElse(null);
    if (answer == null) {
      return StateSearch.ask(pass, question);
    }
    if (answer.error() != null) {
      return StateSearch.judge(pass, candidate, answer, answer.error(), false);
    }
    SubmitterState.Predecessor predecessor = answer.predecessor();
    if (predecessor != null) {
      return after(predecessor, pass, candidate, gate, answer, id);
    }
    if (!answer.candidates().isEmpty()) {
      return ambiguous(pass, candidate, answer.candidates());
    }
    if (answer.snapshot() != null) {
      return stall(
          pass,
          candidate,
          Reason.SUBMITTER_LOST,
          "The submitter is of an earlier release, and cannot tell whose state it has found.");
    }
    if (insists(pass) && !answer.strangers().isEmpty()) {
      return ambiguous(pass, candidate, answer.strangers());
    }
    StateSearch.Result start = named(pass, candidate, gate, id);
    return start.equals(Located.NOTHING) ? beside(answer) : start;
  }

  private static StateSearch.Result after(
      SubmitterState.Predecessor predecessor,
      Pass pass,
      Candidate candidate,
      SubmitterState gate,
      SubmitterState.Answer answer,
      String id) {
    String earlier = "An earlier resource of this name (UID " + predecessor.uid() + ")";
    if (!predecessor.local() && !predecessor.ended() && !insists(pass)) {
      return stall(
          pass,
          candidate,
          Reason.PREDECESSOR_MAY_RUN,
          earlier
              + " has state in the job's directories. Nothing shows that it was in this Kubernetes cluster, or that its job "
              + predecessor.jobId()
              + " has ended. Once you know that it runs no more, set spec.job.resumeFromStorage to true."
              + AFRESH);
    }
    Lineage lineage = predecessor.lineage();
    if (lineage == null
        && !insists(pass)
        && (predecessor.finished() || namesOtherSnapshot(pass, candidate, predecessor))) {
      return stall(
          pass,
          candidate,
          Reason.STATE_AMBIGUOUS,
          earlier
              + (predecessor.finished()
                  ? " ran its job to the end, and its records do not show with which program. To run the job, set spec.job.resumeFromStorage to false."
                  : " has state, and its records do not show whether the spec's initial snapshot is older. To go on from that state, set spec.job.resumeFromStorage to true."
                      + AFRESH));
    }
    if (lineage != null) {
      pass.actedOn = lineage.actedOn();
      if (asksForItsOwnSnapshot(pass, candidate)) {
        return named(pass, candidate, gate, id);
      }
      if (predecessor.finished() && !asksToRunAgain(pass, candidate, lineage)) {
        return finished(
            pass,
            candidate,
            gate,
            earlier + " has run this job to its end, as job " + predecessor.jobId() + ".");
      }
    }
    if (predecessor.mayHaveFinished()
        && !insists(pass)
        && (lineage == null || !asksToRunAgain(pass, candidate, lineage))) {
      return stall(
          pass,
          candidate,
          Reason.STATE_AMBIGUOUS,
          earlier
              + " has left no checkpoint, and had no jobmanager.archive.fs.dir to show whether it ran this job to its end. To run the job all the same, change spec.restartNonce or set spec.job.resumeFromStorage to true.");
    }
    if (!answer.candidates().isEmpty()) {
      return ambiguous(pass, candidate, answer.candidates());
    }
    SubmitterState.Found found = answer.snapshot();
    if (found == null) {
      // It had no state left, and has moved on from any snapshot that it began with.
      return lineage != null ? Located.NOTHING : named(pass, candidate, gate, id);
    }
    StateSearch.Result result = StateSearch.judge(pass, candidate, answer, null, false);
    return result instanceof Located
        ? Objects.requireNonNullElse(Staleness.judge(pass, candidate, found), result)
        : result;
  }

  /** Whether the spec gives its word that there is a predecessor, and that it runs no more. */
  private static boolean insists(Pass pass) {
    return pass.policy.restoring().resume() == Policy.Resume.ALWAYS;
  }

  private static boolean namesOtherSnapshot(
      Pass pass, Candidate candidate, SubmitterState.Predecessor predecessor) {
    List<String> names = InitialState.names(pass, candidate.origin());
    return !names.isEmpty()
        && (predecessor.beganWith() == null
            || !names.contains(Needs.ending(predecessor.beganWith())));
  }

  /**
   * A snapshot that the predecessor's spec named too has only been left standing in the manifest.
   */
  private static boolean asksForItsOwnSnapshot(Pass pass, Candidate candidate) {
    List<String> names = InitialState.names(pass, candidate.origin());
    return !names.isEmpty()
        && (Collections.disjoint(names, pass.actedOn.initialSnapshots())
            || pass.actedOn.isNewRedeploy(candidate.attempt().version().savepointRedeployNonce()));
  }

  private static boolean asksToRunAgain(Pass pass, Candidate candidate, Lineage lineage) {
    Version version = candidate.attempt().version();
    return pass.actedOn.isNewRestart(version.restartNonce())
        || Reruns.differs(lineage.program(), Reruns.program(pass, version));
  }

  /** The candidate goes on record as the run that has finished, without being released. */
  private static StateSearch.Result finished(
      Pass pass, Candidate candidate, SubmitterState gate, String message) {
    Launch launch =
        new Launch(
            pass.now,
            gate.pod(),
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
            Reruns.program(pass, candidate.attempt().version()),
            null);
    pass.candidate = null;
    pass.upgradeFailure = null;
    RunWatch.end(
        pass,
        new Run(
            candidate.attempt(),
            launch,
            Storage.of(null, null, null, false),
            Progress.NONE,
            null,
            null,
            null),
        Outcome.FINISHED,
        message,
        null,
        true);
    return new StateSearch.NotYet(Report.of(Phase.LOCATING, Reason.LOCATING, message));
  }

  /** Starts from the snapshot that the spec names, or else empty. */
  private static StateSearch.Result named(
      Pass pass, Candidate candidate, SubmitterState gate, String id) {
    Origin origin = candidate.origin();
    if (origin.path() != null) {
      return StateSearch.named(
          pass,
          candidate.withOrigin(
              new Origin(OriginKind.PATH, origin.path(), origin.allowNonRestoredState())),
          gate,
          id);
    }
    return pass.policy.namesInitialState() && !pass.policy.restoring().fromApache()
        ? new StateSearch.NotYet(InitialState.awaited(pass, Phase.LOCATING))
        : Located.NOTHING;
  }

  private static StateSearch.Result ambiguous(
      Pass pass, Candidate candidate, List<String> snapshots) {
    return stall(
        pass,
        candidate,
        Reason.STATE_AMBIGUOUS,
        "Baton cannot tell which state in the job's directories is its newest: "
            + Report.sentence(String.join("; ", snapshots))
            + " Name one as spec.job.initialSavepointPath, and set spec.job.resumeFromStorage to false until the job runs.");
  }

  private static StateSearch.Result stall(
      Pass pass, Candidate candidate, Reason reason, String message) {
    return new StateSearch.NotYet(Setbacks.candidateFailed(pass, candidate, reason, message));
  }

  /** Starts empty, and says so if that may not be what was meant. */
  private static Located beside(SubmitterState.Answer answer) {
    List<String> state =
        Stream.concat(answer.strangers().stream(), answer.others().stream()).limit(3).toList();
    return state.isEmpty()
        ? Located.NOTHING
        : new Located(
            null,
            false,
            false,
            new Notice(
                true,
                "StateIgnored",
                "starts empty beside existing state: "
                    + Report.sentence(String.join("; ", state))
                    + " To go back to that state, name it as spec.job.initialSavepointPath and change spec.job.savepointRedeployNonce."));
  }
}
