package dev.baton.operator.decide.step;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.FlinkView.KnownJob;
import java.time.Duration;
import java.time.Instant;

/** Asks an old job that has no snapshot for one, so that there is state to check against. */
public final class TakeFirstSnapshot implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    Durability.useDurableDirectories(draft);
    Run run = draft.job().run();
    KnownJob job = draft.flinkJob(run);
    Instant since = draft.candidate().builtAt();
    if (job == null
        || !job.healthy()
        || since == null
        || run.launch().checkpointing() == Checkpointing.NEVER) {
      return Verdict.done();
    }
    Storage storage = run.storage();
    int attempt = draft.candidate().attempt().number();
    String folder = "/check-" + attempt;
    boolean hasOne =
        storage.checkpointDirectory() != null
            ? job.checkpointId() != null
            : job.savepoint() != null
                && SnapshotPaths.parent(job.savepoint().path()).endsWith(job.jobId() + folder);
    boolean restored = storage.recorded() && run.launch().restoredFrom() != null;
    Duration limit =
        storage.recorded()
            ? Timeouts.shorter(run.launch().checkpointTimeout(), Timeouts.OPTIONAL_CHECKPOINT)
            : run.launch().checkpointTimeout();
    if (hasOne || restored || storage.stopDirectory() == null || draft.elapsed(since, limit)) {
      return Verdict.done();
    }
    if (storage.checkpointDirectory() != null) {
      Proof.checkpointRequest(draft, job, since).ifPresent(draft.effects()::add);
    } else {
      draft.send(
          new Action.Savepoint(
              run.attempt().cluster(),
              job.jobId(),
              Ids.trigger(job.jobId(), "check", attempt),
              storage.stopDirectory() + folder,
              StopMethods.nativeFormat(draft),
              false,
              false));
    }
    return Verdict.waiting(
        Reason.CHECKING,
        "Asking the running job for a first snapshot to check the new version against.");
  }
}
