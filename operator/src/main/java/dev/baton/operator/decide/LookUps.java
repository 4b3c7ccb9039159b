package dev.baton.operator.decide;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.SubmitterState;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job that only prepares a program's real one from replacing the running job. Whether
 * main() has a second job shows only once the first has run, which is after the old job's stop.
 */
final class LookUps {
  private LookUps() {}

  /** Null unless the candidate's job looks like such a look-up. */
  static @Nullable Report refusal(Pass pass, Candidate candidate, SubmitterState.Graph graph) {
    Run live = pass.live();
    JobTraits next = graph.traits();
    String sign =
        live == null || next == null || live.stopping() || Goal.Start.of(candidate).repairs()
            ? null
            : sign(live.launch(), graph, next);
    return sign == null
        ? null
        : Setbacks.candidateRejected(
            pass,
            candidate,
            Reason.MULTIPLE_JOBS,
            "The first job that main() executes "
                + sign
                + ", so it looks like a look-up before the real job, and a resource runs one job. Do the look-up without Flink, or in the one job. If this job is meant to replace the running one, suspend that first.");
  }

  private static @Nullable String sign(Launch running, SubmitterState.Graph graph, JobTraits next) {
    JobTraits traits = running.traits();
    // A running job that hands records to main() must have kept it.
    if (next.collects() && !(traits == null ? running.keepsMain() : traits.collects())) {
      return "hands records to it, as executeAndCollect() does";
    }
    boolean endsUnlikeTheRunningOne =
        traits != null
            && running.checkpointing() != Checkpointing.NEVER
            && next.unboundedSources().isEmpty()
            && !traits.unboundedSources().isEmpty()
            && Collections.disjoint(traits.unboundedSources(), graph.sources());
    return endsUnlikeTheRunningOne
        ? "ends by itself, and reads none of the running job's streams"
        : null;
  }
}
