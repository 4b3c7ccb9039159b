package dev.baton.operator.decide.step;

import dev.baton.api.status.Drain;
import dev.baton.api.status.Run;
import dev.baton.api.status.StagedState;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.NodeState;
import dev.baton.operator.observation.SubmitterState.Staging;
import java.time.Duration;
import java.time.Instant;

/**
 * Has the new TaskManagers fetch the running job's RocksDB files, so that the size of the state
 * adds little to the downtime. It never drops the candidate: what is not staged is downloaded.
 *
 * <p>It waits for at most {@code upgrade.stagingTimeout}, or half of a drain's time, or 3 s after a
 * spot notice. The event {@code StateStaged} says how much was fetched, and the TaskManagers' logs
 * say why a file is missing.
 */
public final class StageState implements Step<Start> {
  /** This is enough to learn the quickest stop, and leaves the rest of a cloud's notice for it. */
  private static final Duration BEFORE_PREEMPTION = Duration.ofSeconds(3);

  @Override
  public Verdict take(Draft draft, Start goal) {
    CandidateDraft candidate = draft.candidate();
    Staging staging = candidate.builtJob().submitter().staging();
    StagedState staged = candidate.stagedState();
    if (staging == null
        || (staged == null ? !StopMethods.isWorthStaging(draft, goal) : staged.bytes() != null)) {
      return Verdict.done();
    }
    Instant since = candidate.markStaging(staging.quickestStop());
    if (staging.hasEnded() || isOutOfTime(draft, since)) {
      candidate.markStaged(staging.stagedBytes());
      if (staging.totalBytes() > 0) {
        draft.inform("StateStaged", "The new TaskManagers have " + amount(staging) + ".");
      }
      return Verdict.done();
    }
    request(draft, staging);
    // Staging has its own limit, and must not use up the time that the candidate's pods get.
    if (draft.elapsed(candidate.waitingSince(), Timeouts.START_UP.dividedBy(2))) {
      candidate.restartTimeout();
    }
    return Verdict.waiting(
        Reason.STAGING,
        "The new TaskManagers are fetching the state while the job runs"
            + (staging.totalBytes() > 0 ? ", and have " + amount(staging) + "." : "."));
  }

  /** Half of a drain's time is kept for the stop. */
  private static boolean isOutOfTime(Draft draft, Instant since) {
    if (draft.elapsed(since, draft.policy().stagingTimeout())) {
      return true;
    }
    if (!draft.drain().isCertain()) {
      return false;
    }
    Drain drain = draft.drain().get();
    if (draft.observed().cluster(drain.cluster()).pods().stream()
        .anyMatch(pod -> pod.nodeState() == NodeState.PREEMPTED)) {
      return draft.elapsed(since, BEFORE_PREEMPTION);
    }
    Duration half = draft.policy().drainTimeout().dividedBy(2);
    return draft.reached(
        drain.deadline() == null ? since.plus(half) : drain.deadline().minus(half));
  }

  private static void request(Draft draft, Staging staging) {
    Run run = draft.job().run();
    int attempt = draft.candidate().attempt().number();
    String jobId = run.attempt().jobId();
    if (staging.phase() == Staging.State.NONE) {
      boolean canonical =
          StopMethods.nextSnapshot(draft) == Action.NextSnapshot.CANONICAL_SAVEPOINT;
      draft.send(new Action.Stage(attempt, jobId, run.storage(), canonical));
    } else if (staging.wantedCheckpoint() > 0) {
      String trigger = Ids.trigger(jobId, "staging " + attempt, staging.wantedCheckpoint());
      draft.send(new Action.Checkpoint(run.attempt().cluster(), jobId, trigger, false));
    }
  }

  private static String amount(Staging staging) {
    return (staging.stagedBytes() >> 20) + " of " + (staging.totalBytes() >> 20) + " MiB";
  }
}
