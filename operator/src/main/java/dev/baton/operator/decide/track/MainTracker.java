package dev.baton.operator.decide.track;

import dev.baton.api.status.Run;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.MainMethod;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows the main() method of the current job after the job has been submitted. */
public final class MainTracker {
  private MainTracker() {}

  public static void track(Draft draft) {
    if (!draft.job().exists() || (draft.job().isActive() && !draft.job().run().seen())) {
      return;
    }
    trackFurtherJobs(draft);
    if (draft.awaitsMain()) {
      trackEnd(draft);
    }
  }

  /** Records the submitter's warnings and the end of main(), for a job that Flink knows. */
  static void trackSubmitter(Draft draft) {
    Run run = draft.job().run();
    SubmitterState state = draft.submitterView(run.attempt()).state();
    if (state == null) {
      return;
    }
    if (run.progress().warning() == null && !state.warnings().isEmpty()) {
      warn(draft, String.join(" ", state.warnings()));
    }
    if (state.mainEnded() && !run.launch().keepsMain()) {
      draft.job().markMainEnded();
    }
  }

  private static void trackFurtherJobs(Draft draft) {
    Run run = draft.job().run();
    SubmitterState state = draft.submitterView(run.attempt()).state();
    draft
        .job()
        .recordMainBusy(
            draft.job().isActive()
                ? mayStillExecuteAnotherJob(run, state)
                : continuesAfterFinish(run, state));
    if (state != null && state.leftOut() != null) {
      draft.job().recordRefusedJob(Report.sentence(state.leftOut()));
    }
  }

  /** A main() that has begun to wait for its job executes no other while that job runs. */
  private static boolean mayStillExecuteAnotherJob(Run run, @Nullable SubmitterState state) {
    return MainMethod.mayExecuteAnotherJob(run)
        && !run.progress().mainEnded()
        && (state == null || state.mainBusy());
  }

  /** A main() that was waiting for its job goes on once the job has finished. */
  private static boolean continuesAfterFinish(Run run, @Nullable SubmitterState state) {
    boolean stillThere =
        state != null && state.phase() == SubmitterState.Phase.SUBMITTED && !state.mainEnded();
    return (MainMethod.continuesAfterFinish(run) && !run.progress().mainEnded())
        || (Reruns.finished(run) && stillThere);
  }

  private static void trackEnd(Draft draft) {
    Run run = draft.job().run();
    SubmitterView submitter = draft.submitterView(run.attempt());
    SubmitterState state = submitter.state();
    if (state != null && state.mainEnded()) {
      ended(draft, String.join(" ", state.warnings()));
    } else if (submitter.ended() != null || !run.launch().submitterPod().equals(submitter.pod())) {
      ended(
          draft,
          "main() was cut off before it returned, and is not run again: "
              + Objects.requireNonNullElse(submitter.ended(), "its pod was deleted"));
    } else if (draft.job().hasEnded()
        && submitter.silence() != null
        && draft.elapsed(submitter.silence().since(), Timeouts.START_UP)) {
      ended(
          draft,
          "Baton cannot tell whether main() has returned, since its pod does not answer: "
              + submitter.silence().error());
    }
  }

  private static void ended(Draft draft, String warning) {
    draft.job().markMainEnded();
    draft.job().recordMainBusy(false);
    if (!warning.isEmpty()) {
      warn(draft, warning);
    }
  }

  private static void warn(Draft draft, String warning) {
    draft.job().recordMainWarning(Report.sentence(warning));
    draft.warn("MainWarning", Report.sentence(warning));
  }
}
