package dev.baton.operator.decide.track;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.MainMethod;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows the main() method of the current job after the job has been submitted. */
public final class MainTracker {
  private MainTracker() {}

  public static void track(Draft draft) {
    if (!draft.hasRun() || (draft.jobActive() && draft.run().progress().seenAt() == null)) {
      return;
    }
    trackFurtherJobs(draft);
    if (MainMethod.isAwaited(draft)) {
      trackEnd(draft);
    }
  }

  /** Takes note of what the submitter of a job that Flink knows has to say. */
  static void trackSubmitter(Draft draft) {
    Run run = draft.run();
    SubmitterState state = draft.submitterView(run.attempt()).state();
    if (state == null) {
      return;
    }
    if (run.progress().warning() == null && !state.warnings().isEmpty()) {
      warn(draft, String.join(" ", state.warnings()));
    }
    if (state.mainEnded() && !run.launch().keepsMain()) {
      draft.recordProgress(draft.run().progress().withMainEnded(true));
    }
  }

  private static void trackFurtherJobs(Draft draft) {
    Run run = draft.run();
    SubmitterState state = draft.submitterView(run.attempt()).state();
    Progress progress = run.progress().withMainBusy(mayExecuteAnother(run, state));
    draft.recordProgress(
        state == null || state.leftOut() == null
            ? progress
            : progress.withLeftOut(Report.sentence(state.leftOut())));
  }

  /** A main() that waits for its job executes no other, unless that job finishes after all. */
  private static boolean mayExecuteAnother(Run run, @Nullable SubmitterState state) {
    boolean busy = run.progress().mainBusy() && !run.progress().mainEnded();
    if (run.end() == null) {
      return busy && (state == null || state.mainBusy());
    }
    return run.end().outcome() == Outcome.FINISHED
        && (busy
            || (state != null
                && state.phase() == SubmitterState.Phase.SUBMITTED
                && !state.mainEnded()));
  }

  private static void trackEnd(Draft draft) {
    Run run = draft.run();
    SubmitterView submitter = draft.submitterView(run.attempt());
    SubmitterState state = submitter.state();
    if (state != null && state.mainEnded()) {
      ended(draft, String.join(" ", state.warnings()));
    } else if (submitter.ended() != null || !run.launch().submitterPod().equals(submitter.pod())) {
      ended(
          draft,
          "main() was cut off before it returned, and is not run again: "
              + Objects.requireNonNullElse(submitter.ended(), "its pod was deleted"));
    } else if (draft.runState().hasEnded()
        && submitter.silence() != null
        && draft.elapsed(submitter.silence().since(), Timeouts.START_UP)) {
      ended(
          draft,
          "Baton cannot tell whether main() has returned, since its pod does not answer: "
              + submitter.silence().error());
    }
  }

  private static void ended(Draft draft, String warning) {
    draft.recordProgress(draft.run().progress().withMainEnded(true).withMainBusy(false));
    if (!warning.isEmpty()) {
      warn(draft, warning);
    }
  }

  private static void warn(Draft draft, String warning) {
    draft.recordProgress(draft.run().progress().withWarning(Report.sentence(warning)));
    draft.warn("MainWarning", Report.sentence(warning));
  }
}
