package dev.baton.operator.frozen;

import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.api.status.Stop;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.RevisionView;
import org.jspecify.annotations.Nullable;

/** Says when a job may run from its beginning again, which writes all its output a second time. */
final class Reruns {
  private Reruns() {}

  static boolean finished(Run run) {
    return run.end() != null && run.end().outcome() == Outcome.FINISHED;
  }

  /** Whether Baton gave the run up without Flink's word on how it ended. */
  static boolean mayHaveFinished(Run run) {
    End end = run.end();
    Stop stop = run.stop();
    if (end == null || end.savepoint() != null || finished(run)) {
      return false;
    }
    return end.outcome() == Outcome.LOST
        || run.progress().seenAt() == null
        || (end.outcome() == Outcome.STOPPED
            && (stop == null || !end.at().isBefore(stop.requestedAt().plus(Patience.REQUEST))));
  }

  /** Whether the version would run a finished job again: by a new nonce, or as another program. */
  static boolean askedBy(Pass pass, Run run, Version version) {
    return pass.actedOn.isNewRestart(version.restartNonce())
        || pass.actedOn.isNewRedeploy(version.savepointRedeployNonce())
        || differs(program(pass, run), program(pass, version));
  }

  /** A program that is not known counts as the same. */
  static boolean differs(@Nullable String program, @Nullable String other) {
    return program != null && other != null && !program.equals(other);
  }

  /** Release 0.1.0 did not record it. */
  static @Nullable String program(Pass pass, Run run) {
    return run.launch().program() != null
        ? run.launch().program()
        : program(pass, run.attempt().version());
  }

  static @Nullable String program(Pass pass, Version version) {
    RevisionView revision = pass.seen.revisions().get(version.revision());
    return revision == null ? null : revision.program();
  }

  /** Unless the spec says, only a job that has checkpoints to go on from is run again. */
  static boolean afterFailure(Pass pass, Run run) {
    return pass.policy
        .restartPolicy()
        .map(policy -> policy == RestartPolicy.ON_FAILURE)
        .orElse(run.launch().checkpointing() == Checkpointing.PERIODIC);
  }

  /** Whether Baton may bring the run back of its own accord after it was cut short. */
  static boolean afterInterruption(Pass pass, Run run) {
    return run.launch().checkpointing() != Checkpointing.NEVER || afterFailure(pass, run);
  }
}
