package dev.baton.operator.decide.model;

import dev.baton.operator.observation.SubmitterState;
import java.util.Optional;

/** The job that a candidate's main() has built, and that its submitter holds until the release. */
public record BuiltJob(SubmitterState submitter, SubmitterState.Graph graph) {
  public static Optional<BuiltJob> find(Draft draft) {
    SubmitterState submitter = draft.submitterView(draft.candidate().attempt()).state();
    return submitter == null
            || submitter.phase() != SubmitterState.Phase.HOLDING
            || submitter.graph() == null
        ? Optional.empty()
        : Optional.of(new BuiltJob(submitter, submitter.graph()));
  }

  /** For the steps that are taken only once the job is built. */
  public static BuiltJob of(Draft draft) {
    return find(draft).orElseThrow();
  }
}
