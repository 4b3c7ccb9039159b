package dev.baton.operator.decide.job;

import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.api.status.Stop;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Versions;
import dev.baton.operator.observation.RevisionView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says when a job may run again, since one that starts over writes all its output twice. */
public final class Reruns {
  private Reruns() {}

  public static boolean finished(Run run) {
    return run.end() != null && run.end().outcome() == Outcome.FINISHED;
  }

  /** Whether Baton gave the run up without having heard from Flink how it ended. */
  public static boolean mayHaveFinished(Run run) {
    End end = run.end();
    Stop stop = run.stop();
    if (end == null || end.savepoint() != null || finished(run)) {
      return false;
    }
    return end.outcome() == Outcome.LOST
        || !run.seen()
        || (end.outcome() == Outcome.STOPPED
            && (stop == null || !end.at().isBefore(stop.requestedAt().plus(Timeouts.REQUEST))));
  }

  /** Whether the job has ended, and is not started again unless the spec changes. */
  public static boolean staysDown(Draft draft) {
    return draft.job().endedAs(Outcome.FINISHED)
        || (draft.job().endedAs(Outcome.LOST) && !draft.policy().health().recoverJobManager())
        || (draft.job().endedAs(Outcome.FAILED) && !allowedAfterFailure(draft));
  }

  /** Whether the version would run a finished job again: by a new nonce, or as another program. */
  public static boolean requestedBy(Draft draft, Version version) {
    return draft.job().handledRequests().isNewRestart(version.restartNonce())
        || draft.job().handledRequests().isNewRedeploy(version.savepointRedeployNonce())
        || differs(programOfRun(draft), program(draft, version));
  }

  /**
   * Whether a batch job would start over only because a ConfigMap or a Secret has new data. Nobody
   * who rotates a password means that, so the data waits for the next start that is asked for. A
   * job that is about to start over anyway takes it, since it may be what mends the job.
   */
  public static boolean onlyForNewData(Draft draft, Version version) {
    List<String> changed =
        Versions.changedFields(draft.observed(), draft.job().attempt().version(), version);
    return draft.job().launch().checkpointing() == Checkpointing.NEVER
        && !draft.job().isSuspended()
        && !(draft.job().hasEnded() && allowedAfterFailure(draft))
        && !changed.isEmpty()
        && changed.stream().allMatch(each -> each.matches("(configmap|secret)/.*"));
  }

  /** A program that is not known counts as the same. */
  public static boolean differs(@Nullable String program, @Nullable String other) {
    return program != null && other != null && !program.equals(other);
  }

  /** Baton 0.1.0 did not record a run's program, so its revision may have to supply it. */
  public static @Nullable String programOfRun(Draft draft) {
    Run run = draft.job().run();
    return run.launch().program() != null
        ? run.launch().program()
        : program(draft, run.attempt().version());
  }

  public static @Nullable String program(Draft draft, Version version) {
    RevisionView revision = draft.revision(version);
    return revision == null ? null : revision.program();
  }

  /** Whether Baton may bring the job back by itself after it was cut short. */
  public static boolean allowedAfterInterruption(Draft draft) {
    return draft.job().launch().checkpointing() != Checkpointing.NEVER
        || allowedAfterFailure(draft);
  }

  /** Unless the spec says otherwise, only a job with checkpoints to go on from is run again. */
  private static boolean allowedAfterFailure(Draft draft) {
    return draft
        .policy()
        .restartPolicy()
        .map(policy -> policy == RestartPolicy.ON_FAILURE)
        .orElse(draft.job().launch().checkpointing() == Checkpointing.PERIODIC);
  }
}
