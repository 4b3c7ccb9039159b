package dev.baton.operator.decide.model;

import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.util.Optional;

/** The job that a candidate's main() has built, and that its submitter holds until the release. */
public record BuiltJob(SubmitterState submitter, SubmitterState.Graph graph) {
  public static Optional<BuiltJob> heldBy(SubmitterView view) {
    SubmitterState submitter = view.state();
    return submitter == null
            || submitter.phase() != SubmitterState.Phase.HOLDING
            || submitter.graph() == null
        ? Optional.empty()
        : Optional.of(new BuiltJob(submitter, submitter.graph()));
  }
}
