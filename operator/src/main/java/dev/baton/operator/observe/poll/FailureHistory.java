package dev.baton.operator.observe.poll;

import dev.baton.operator.observation.TaskFailure;
import dev.baton.operator.observe.workload.Redaction;
import dev.baton.operator.remote.FlinkQueries.JobSummary;
import dev.baton.operator.remote.FlinkQueries.Snapshots;
import dev.baton.operator.remote.FlinkQueries.Thrown;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Gathers a job's failures from poll to poll, since each reads only the last few. */
final class FailureHistory {

  private static final Duration KEPT_FOR = Duration.ofMinutes(10);

  /** Flink's default for web.refresh-interval. */
  private static final Duration CACHED_FOR = Duration.ofSeconds(3);

  private static final int MOST = 12;

  private FailureHistory() {}

  /** Adds what a poll has read. Old failures are forgotten only once a checkpoint has followed. */
  static List<TaskFailure> merge(
      List<TaskFailure> known,
      List<Thrown> read,
      JobSummary job,
      Snapshots snapshots,
      Redaction redaction) {
    List<TaskFailure> failures = new ArrayList<>(known);
    if (!read.isEmpty()) {
      Instant from = read.get(read.size() - 1).at();
      Instant to = read.get(0).at();
      failures.removeIf(failure -> !failure.at().isBefore(from) && !failure.at().isAfter(to));
    }
    read.forEach(
        thrown ->
            failures.add(
                new TaskFailure(
                    thrown.at(),
                    FailureKinds.of(thrown.stackTrace()),
                    redaction.rootCause(thrown.stackTrace()))));
    failures.sort(Comparator.comparing(TaskFailure::at));
    if (failures.isEmpty()) {
      return List.of();
    }
    // Flink caches the exceptions, but neither the job's state nor its restores. A job that
    // restarts
    // after a restore has failed again, which counts as a repeat until Flink says what it was.
    TaskFailure last = failures.get(failures.size() - 1);
    Instant restoredAt = snapshots.restoredAt();
    // The statistics are read after the state, so they may show a restore that the state does not.
    Instant stateReadAt = job.startedAt().plus(job.age());
    if (job.state().equals("RESTARTING")
        && restoredAt != null
        && restoredAt.isBefore(stateReadAt)
        && restoredAt.isAfter(last.at())
        && restoredAt.isBefore(last.at().plus(CACHED_FOR))) {
      failures.add(new TaskFailure(restoredAt, last.kind(), last.cause()));
    }
    Instant checkpointAt = snapshots.checkpointAt();
    Instant oldest = stateReadAt.minus(KEPT_FOR);
    failures.removeIf(
        failure ->
            checkpointAt != null
                && failure.at().isBefore(checkpointAt)
                && failure.at().isBefore(oldest));
    while (failures.size() > MOST) {
      failures.remove(closestToItsPredecessor(failures));
    }
    return List.copyOf(failures);
  }

  /** Thinning out there keeps the time that the failures span. The last three always stay. */
  private static int closestToItsPredecessor(List<TaskFailure> failures) {
    return IntStream.range(1, failures.size() - 3)
        .boxed()
        .min(
            Comparator.comparing(
                i -> Duration.between(failures.get(i - 1).at(), failures.get(i).at())))
        .orElseThrow();
  }
}
