package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.End;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.SubmitterState;
import java.util.Objects;

/** The one path that a start, upgrade, resume, recovery and rollback all take. */
final class Handover {
  private Handover() {}

  static Report advance(Pass pass, Goal.Start goal) {
    Report refusal =
        pass.current != null && goal.origin().kind() == OriginKind.NEWEST
            ? Durability.refusal(pass, pass.current)
            : null;
    if (refusal != null) {
      pass.candidate = null;
      // An earlier try's failure would hide what stands in the way now.
      pass.upgradeFailure = goal.repairs() ? pass.upgradeFailure : null;
      return refusal;
    }
    Candidate candidate = pass.candidate;
    if (candidate == null || !goal.servedBy(candidate)) {
      pass.candidate = null;
      return Recording.record(pass, goal); // 1
    }
    if (!candidate.origin().equals(goal.origin())) {
      candidate = candidate.withOrigin(goal.origin()).withCheckedAt(null);
    }
    candidate = Preparation.chooseStrategy(pass, candidate);
    pass.candidate = candidate;

    SubmitterState gate = pass.seen.submitter(candidate.attempt().number()).state();
    SubmitterState.Graph graph =
        gate == null || gate.phase() != SubmitterState.Phase.HOLDING ? null : gate.graph();
    if (gate == null || graph == null) {
      return Preparation.waiting(pass, candidate, "the submitter to run main()"); // 2
    }
    Report unfit = LookUps.refusal(pass, candidate, graph);
    if (unfit == null) {
      unfit = Sizing.fit(pass, candidate, graph);
    }
    if (unfit != null) {
      return unfit;
    }
    Report held = Migration.beforeRelease(pass, candidate, gate, graph);
    if (held != null) {
      return held;
    }
    Run live = pass.live();
    return live != null
        ? replace(pass, candidate, gate, live)
        : takeOver(pass, candidate, gate, graph);
  }

  /** Steps 2 to 4, beside the old job. */
  private static Report replace(Pass pass, Candidate candidate, SubmitterState gate, Run live) {
    boolean keepState = StateSearch.keepsState(candidate);
    boolean stopping = live.stopping();
    if (candidate.checkedAt() == null) {
      StateSearch.Result check = StateSearch.check(pass, candidate, gate, live); // 3
      if (check instanceof StateSearch.NotYet notYet) {
        return notYet.report();
      }
    }
    if (candidate.checkedAt() == null || !stopping) {
      Report unready = Preparation.unready(pass, candidate, gate); // 2
      if (unready != null) {
        return unready;
      }
    }
    if (candidate.checkedAt() == null) {
      pass.candidate = candidate.withCheckedAt(pass.now);
    }
    if (keepState
        && Stopping.lastCheckpointFailed(pass, live)
        && StateSearch.checkAgain(pass, candidate, gate, live)
            instanceof StateSearch.NotYet notYet) {
      pass.stopWanted = pass.candidate != null;
      return notYet.report();
    }
    return Stopping.advance(pass, Objects.requireNonNull(pass.current), keepState); // 4
  }

  /** Steps 5 to 7, with no job running. */
  private static Report takeOver(
      Pass pass, Candidate candidate, SubmitterState gate, SubmitterState.Graph graph) {
    End end = pass.current == null ? null : pass.current.end();
    if (end != null && !end.fenced()) {
      return Clusters.waitingForPods(pass, Phase.FENCING, Reason.FENCING); // 5
    }
    StateSearch.Result state = StateSearch.locate(pass, candidate, gate); // 6
    if (state instanceof StateSearch.NotYet notYet) {
      return notYet.report();
    }
    String jobManager = Preparation.readyJobManager(pass, candidate);
    if (jobManager == null) {
      return Clusters.reserved(pass, candidate)
          ? Clusters.waitingForPods(pass, Phase.FENCING, Reason.FENCING)
          : Preparation.waitingForCluster(pass, candidate);
    }
    // A first start and a recreation have had no warm-up, which an untested Flink must pass.
    Report untested = graph.needsWarmUp() ? Preparation.unwarmed(pass, candidate, gate) : null;
    if (untested != null) {
      return untested;
    }
    return Releasing.release(
        pass, candidate, gate, graph, jobManager, (StateSearch.Located) state); // 7
  }
}
