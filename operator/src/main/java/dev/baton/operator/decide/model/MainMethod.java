package dev.baton.operator.decide.model;

import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Run;
import java.time.Duration;

/** Says how long a submitter is needed after it has sent its job, since main() may run on. */
public final class MainMethod {
  private MainMethod() {}

  /** After a job that has finished, main() may work with the result. Any other end ends it too. */
  public static boolean runsOn(Run run) {
    End end = run.end();
    return (run.launch().keepsMain() || run.progress().mainBusy())
        && !run.progress().mainEnded()
        && (end == null || end.outcome() == Outcome.FINISHED);
  }

  /** Whether main() has yet to end, and still has a cluster to talk to. */
  public static boolean isAwaited(Draft draft) {
    return runsOn(draft.run())
        && draft
            .cluster(draft.run().attempt().cluster())
            .filter(cluster -> cluster.state() == ClusterState.UP)
            .isPresent();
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
}
