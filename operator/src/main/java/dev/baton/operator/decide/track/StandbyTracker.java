package dev.baton.operator.decide.track;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.StandbyDraft;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.util.Objects;
import java.util.Optional;

/**
 * Follows the standby's submitter. An upgrade goes on without one that fails, and is undone more
 * slowly.
 */
public final class StandbyTracker {
  private StandbyTracker() {}

  public static void track(Draft draft) {
    StandbyDraft standby = draft.standby();
    if (!standby.exists()) {
      return;
    }
    SubmitterView submitter = draft.submitterView(standby.attempt());
    if (standby.submitterPod() == null && submitter.pod() != null) {
      standby.bindSubmitter(submitter.pod());
    }
    whyUseless(draft, submitter)
        .ifPresent(
            why -> {
              draft.warn(
                  "NoStandby",
                  "If this upgrade has to be undone, that will take longer, since revision "
                      + standby.attempt().version().revision()
                      + " cannot stand by: "
                      + Report.sentence(why));
              standby.discard();
            });
  }

  private static Optional<String> whyUseless(Draft draft, SubmitterView submitter) {
    StandbyDraft standby = draft.standby();
    SubmitterState state = submitter.state();
    if (state != null && state.failure() != null) {
      return Optional.of(state.failure().message());
    }
    if (submitter.ended() != null || !Objects.equals(standby.submitterPod(), submitter.pod())) {
      return Optional.of(Objects.requireNonNullElse(submitter.ended(), "its pod was deleted"));
    }
    if (standby.isReady()) {
      return Optional.ofNullable(submitter.silence())
          .filter(silence -> draft.elapsed(silence.since(), Timeouts.SHORT_OUTAGE))
          .map(silence -> "its submitter does not answer");
    }
    PodProblem problem = draft.clusterView(standby.attempt()).problem();
    if (problem != null && problem.kind() != PodProblem.Kind.SIDECAR) {
      return Optional.of(problem.message());
    }
    return draft.elapsed(standby.since(), Timeouts.STANDBY)
        ? Optional.of("its main() did not build the job in " + Timeouts.STANDBY.toSeconds() + " s")
        : Optional.empty();
  }
}
