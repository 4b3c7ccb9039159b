package dev.baton.operator.decide.job;

import dev.baton.api.status.RetryState;
import dev.baton.api.status.Stop;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.TaskFailure;
import dev.baton.operator.observation.TaskFailure.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Judges the current job by the failures after which Flink has restarted its tasks. */
public final class TaskFailures {
  private static final Duration RECENT = Duration.ofMinutes(5);

  /**
   * Failures within less time than this may be one short outage of something that the job calls.
   */
  private static final Duration LASTING = Duration.ofSeconds(20);

  /** A job that runs, and has not failed for this long, has recovered. */
  private static final Duration QUIET = Duration.ofMinutes(1);

  private TaskFailures() {}

  /** The oldest comes first. */
  public static List<TaskFailure> all(Draft draft) {
    KnownJob job = draft.job().inFlink();
    return job == null ? List.of() : job.details().failures();
  }

  /**
   * The failure that shows a version which has not proven itself yet to be bad, if there is one.
   */
  public static Optional<TaskFailure> decisive(Draft draft) {
    List<TaskFailure> own = ofTheCode(all(draft));
    return own.stream()
        .filter(failure -> failure.kind() == Kind.PERMANENT)
        .findFirst()
        .or(() -> own.size() >= 2 ? last(own) : Optional.empty());
  }

  /**
   * Whether the job fails again and again, and has not recovered. Failures of its surroundings
   * count only once they have kept it from checkpoints for as long as a new version may take.
   */
  public static boolean keepsFailing(Draft draft) {
    Stop stop = draft.job().run().stop();
    if (stop != null
        && stop.closedAt() != null
        && stop.setback() != null
        && !draft.elapsed(stop.closedAt(), RECENT)) {
      // A stop that has failed makes the job fail over, for which its code is not to blame.
      return false;
    }
    List<TaskFailure> recent = recent(draft);
    boolean longOutage =
        recent.size() >= RetryState.REPEATED
            && sinceLastCheckpoint(draft).stream()
                .findFirst()
                .filter(first -> draft.elapsed(first.at(), draft.policy().readinessTimeout()))
                .isPresent();
    List<TaskFailure> own = ofTheCode(recent);
    boolean lasting =
        own.size() >= RetryState.REPEATED
            && !own.get(own.size() - 1).at().isBefore(own.get(0).at().plus(LASTING));
    return (longOutage || lasting) && !isQuiet(draft);
  }

  /** Whether the job is worth returning to: it runs, or is only failing over for a moment. */
  public static boolean works(Draft draft) {
    return draft.job().isHealthy() ? !keepsFailing(draft) : interruptedAt(draft).isPresent();
  }

  /** Whether the job's failures, if it has had any, are over. */
  public static boolean isQuiet(Draft draft) {
    return last(all(draft)).filter(last -> !draft.elapsed(last.at(), QUIET)).isEmpty()
        && (draft.job().isHealthy() || sinceLastCheckpoint(draft).isEmpty());
  }

  /** When a proven job was interrupted, if it is down for no more than that, as by an eviction. */
  public static Optional<Instant> interruptedAt(Draft draft) {
    List<TaskFailure> recent = recent(draft);
    return draft.job().run().proven()
            && !draft.job().isHealthy()
            && recent.size() < RetryState.REPEATED
        ? last(recent).map(TaskFailure::at)
        : Optional.empty();
  }

  /** Since when the job has got nowhere for its failures, if that is so. */
  public static Optional<Instant> failingSince(Draft draft) {
    return draft.job().isHealthy() && draft.job().run().proven() && !keepsFailing(draft)
        ? Optional.empty()
        : sinceLastCheckpoint(draft).stream().findFirst().map(TaskFailure::at);
  }

  /** Is equal for two failures that differ only in numbers, such as ids, offsets and addresses. */
  public static String fingerprint(TaskFailure failure) {
    return Ids.hex(failure.cause().replaceAll("\\p{XDigit}*\\d\\p{XDigit}*", ""));
  }

  public static Optional<TaskFailure> last(List<TaskFailure> failures) {
    return failures.isEmpty() ? Optional.empty() : Optional.of(failures.get(failures.size() - 1));
  }

  private static List<TaskFailure> recent(Draft draft) {
    return all(draft).stream().filter(failure -> !draft.elapsed(failure.at(), RECENT)).toList();
  }

  public static List<TaskFailure> sinceLastCheckpoint(Draft draft) {
    KnownJob job = draft.job().inFlink();
    Instant checkpointAt = job == null ? null : job.details().checkpointAt();
    return all(draft).stream()
        .filter(failure -> checkpointAt == null || failure.at().isAfter(checkpointAt))
        .toList();
  }

  private static List<TaskFailure> ofTheCode(List<TaskFailure> failures) {
    return failures.stream().filter(failure -> failure.kind() != Kind.SURROUNDINGS).toList();
  }
}
