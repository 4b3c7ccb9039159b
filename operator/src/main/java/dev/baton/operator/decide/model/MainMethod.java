package dev.baton.operator.decide.model;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Run;
import java.time.Duration;

/**
 * Says how long a submitter is needed after it has sent its job, since main() may run on. The field
 * mainBusy in status means one thing before the job's end and another after it, so it is read here.
 */
public final class MainMethod {
  private MainMethod() {}

  /** Before the job's end: main() has neither returned nor begun to wait for its job. */
  public static boolean mayExecuteAnotherJob(Run run) {
    return run.end() == null && run.progress().mainBusy();
  }

  /** After the job has finished: main() was still there, and goes on with the job's result. */
  public static boolean continuesAfterFinish(Run run) {
    return finished(run) && run.progress().mainBusy();
  }

  /** Whether main() is still needed. Any end of the job other than a finish ends it too. */
  public static boolean runsOn(Run run) {
    boolean kept = run.launch().keepsMain() && (run.end() == null || finished(run));
    return !run.progress().mainEnded()
        && (kept || mayExecuteAnotherJob(run) || continuesAfterFinish(run));
  }

  /**
   * How long a submitter whose main() does not run on is kept once Flink has the job. Ending it at
   * once would take CPU from the job's start, and would hide a second call of execute().
   */
  public static Duration submitterKeptFor(Progress progress) {
    if (progress.provenAt() == null) {
      return Timeouts.SUBMITTER_KEPT;
    }
    return progress.mainEnded() ? Duration.ZERO : Timeouts.SHORT_OUTAGE;
  }

  private static boolean finished(Run run) {
    return run.end() != null && run.end().outcome() == Outcome.FINISHED;
  }
}
