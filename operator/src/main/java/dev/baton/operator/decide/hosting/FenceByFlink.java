package dev.baton.operator.decide.hosting;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.RunEnd;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;

/** Fences a job that was given up by cancelling it, and waiting for Flink to confirm its end. */
final class FenceByFlink {
  private FenceByFlink() {}

  static void advance(Draft draft) {
    Run run = draft.job().run();
    KnownJob job = draft.flinkJob(run);
    if (job == null) {
      return;
    }
    if (RunEnd.confirmedByFlink(draft)) {
      if (hasFinishedAfterAll(draft, job)) {
        RunEnd.record(draft, Outcome.FINISHED, "Job " + job.jobId() + " has finished.", null, true);
      } else {
        draft.job().markFenced();
      }
    } else if (!job.hasEnded() && !job.details().rerunnable()) {
      draft.send(new Action.Cancel(run.attempt().cluster(), job.jobId()));
    }
  }

  /** A job that Baton gave up may turn out to have finished, and must then not run again. */
  private static boolean hasFinishedAfterAll(Draft draft, KnownJob job) {
    FlinkView.Savepoint savepoint = job.savepoint();
    return job.state().equals("FINISHED")
        && !draft.job().endedAs(Outcome.FINISHED)
        && draft.job().end().savepoint() == null
        && (savepoint == null || !savepoint.stoppedJob());
  }
}
