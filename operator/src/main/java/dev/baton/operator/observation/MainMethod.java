package dev.baton.operator.observation;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;

/**
 * Says whether a submitter is needed after it has sent its job, since main() may run on. The field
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

  private static boolean finished(Run run) {
    return run.end() != null && run.end().outcome() == Outcome.FINISHED;
  }
}
