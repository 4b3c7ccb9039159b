package dev.baton.operator.decide;

import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.operator.decide.StateSearch.Located;
import dev.baton.operator.observation.Gate;
import java.util.List;
import java.util.stream.Stream;

/** Step 6 for a resource's first run: what have others left in its directories? */
final class Inheritance {
  private Inheritance() {}

  static StateSearch.Result search(Pass pass, Candidate candidate, Gate gate, String id) {
    Origin origin = candidate.origin();
    boolean resumes = origin.kind() == OriginKind.STORED;
    if (!resumes
        && (pass.policy.upgradeMode() == UpgradeMode.STATELESS
            || gate.graph() == null
            || gate.graph().checkpointDirectory() == null)) {
      return Located.NOTHING;
    }
    Action.Search question =
        new Action.Search(
            candidate.attempt().number(),
            id + "-" + Ids.hex(String.valueOf(origin.path())),
            resumes ? Action.Scope.PREDECESSORS : Action.Scope.GLANCE,
            null,
            origin.path());
    Gate.Answer answer = gate.answer(question.id()).orElse(null);
    if (answer == null) {
      return StateSearch.ask(pass, question);
    }
    return resumes ? resume(pass, candidate, answer) : beside(answer);
  }

  private static StateSearch.Result resume(Pass pass, Candidate candidate, Gate.Answer answer) {
    if (!answer.candidates().isEmpty()) {
      return new StateSearch.NotYet(
          Setbacks.candidateFailed(
              pass,
              candidate,
              Reason.STATE_AMBIGUOUS,
              "Baton cannot tell which state in the job's directories is its newest: "
                  + Report.sentence(String.join("; ", answer.candidates()))
                  + " Name one as spec.job.initialSavepointPath, and remove spec.job.resumeFromStorage until the job runs."));
    }
    StateSearch.Result result = StateSearch.judge(pass, candidate, answer, answer.error(), false);
    Gate.Found found = answer.snapshot();
    if (!(result instanceof Located)) {
      return result;
    }
    if (found != null) {
      StateSearch.Result stale = found.own() ? Staleness.judge(pass, candidate, found) : null;
      return stale != null ? stale : result;
    }
    return pass.policy.namesInitialState()
        ? new StateSearch.NotYet(
            Setbacks.candidateFailed(
                pass,
                candidate,
                Reason.SNAPSHOT_UNAVAILABLE,
                "Storage holds no earlier state, and " + InitialState.whyUnresolved(pass)))
        : beside(answer);
  }

  /** Starts empty, and says so if that may not be what was meant. */
  private static Located beside(Gate.Answer answer) {
    Gate.Found found = answer.snapshot();
    List<String> state =
        Stream.of(
                Stream.ofNullable(found).map(Gate.Found::path),
                answer.candidates().stream(),
                answer.others().stream())
            .flatMap(each -> each)
            .limit(3)
            .toList();
    if (state.isEmpty()) {
      return Located.NOTHING;
    }
    String advice =
        found != null
            ? " An earlier resource of this name wrote it. Set spec.job.resumeFromStorage so that a re-created resource goes on from its state."
            : "";
    return new Located(
        null,
        false,
        new Notice(
            true,
            "StateIgnored",
            "starts empty beside existing state: "
                + Report.sentence(String.join("; ", state))
                + advice
                + " To go back to that state, name it as spec.job.initialSavepointPath and change spec.job.savepointRedeployNonce."));
  }
}
