package dev.baton.operator.decide.step;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Launch;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.SubmitterState;
import java.util.Collections;

/**
 * Keeps the running job from being replaced by one that only looks something up for the program's
 * real job. That main() has a second job would show only once the first has run, which is after the
 * old job's stop.
 */
public final class RejectPreparatoryJob implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    SubmitterState.Graph graph = draft.candidate().builtJob().graph();
    JobTraits next = graph.traits();
    if (next == null || goal.repairs()) {
      return Verdict.done();
    }
    Launch running = draft.job().launch();
    JobTraits traits = running.traits();
    // A running job without recorded traits can only hand records to a main() that it has kept.
    if (next.collects() && !(traits == null ? running.keepsMain() : traits.collects())) {
      return reject("hands records to it, as executeAndCollect() does");
    }
    boolean endsUnlikeTheRunningOne =
        traits != null
            && running.checkpointing() != Checkpointing.NEVER
            && next.unboundedSources().isEmpty()
            && !traits.unboundedSources().isEmpty()
            && Collections.disjoint(traits.unboundedSources(), graph.sources());
    return endsUnlikeTheRunningOne
        ? reject("ends by itself, and reads none of the running job's streams")
        : Verdict.done();
  }

  private static Verdict reject(String sign) {
    return Verdict.dropForGood(
        Reason.MULTIPLE_JOBS,
        "The first job that main() executes "
            + sign
            + ", so it looks like a look-up before the real job, and a resource runs one job. Do the look-up without Flink, or in the one job. If this job is meant to replace the running one, suspend that first.");
  }
}
