package dev.baton.operator.observe.poll;

import dev.baton.api.status.RetryState;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.CheckpointFailure;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.TaskFailure;
import dev.baton.operator.observe.workload.Redaction;
import dev.baton.operator.remote.Endpoint;
import dev.baton.operator.remote.FailedCheckpoints;
import dev.baton.operator.remote.FlinkQueries;
import dev.baton.operator.remote.FlinkQueries.JobSummary;
import dev.baton.operator.remote.FlinkQueries.Snapshots;
import dev.baton.operator.remote.FlinkQueries.Thrown;
import dev.baton.operator.remote.Http;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One poll of a JobManager, with no more calls than the moment needs. */
final class JobManagerProbe {
  /** While a stop is polled every few milliseconds, the rest of the job is read only this often. */
  private static final Duration FULL_READ = Duration.ofSeconds(1);

  /**
   * A job's checkpoint statistics are the largest reply, and at rest only a metric needs them.
   *
   * <p>With a poll every 5 s, {@code baton_job_checkpoint_age_seconds} thus learns of a new
   * checkpoint within 20 s.
   */
  private static final Duration FULL_READ_AT_REST = Duration.ofSeconds(15);

  /** A job this young whose tasks do not all run is taken to be starting. */
  private static final Duration YOUNG = Duration.ofSeconds(5);

  /** A submitter stages no state that is smaller. */
  private static final long SMALL_STATE_BYTES = 32L << 20;

  private final FlinkQueries flink;
  private final InstantSource clock;
  private final JobDetailsProbe details;

  JobManagerProbe(FlinkQueries flink, InstantSource clock) {
    this.flink = flink;
    this.clock = clock;
    this.details = new JobDetailsProbe(flink, clock);
  }

  /**
   * @param endpoint null while no JobManager runs
   * @param jobId null for a cluster that holds no job yet
   * @param stop the stop request that is under way
   * @param atRest whether nothing depends on the job's checkpoints for as long as it is healthy
   * @param expected null unless hung TaskManagers are to be looked for
   */
  record Question(
      @Nullable Endpoint endpoint,
      @Nullable String jobId,
      @Nullable Stop stop,
      boolean atRest,
      boolean taskManagers,
      Duration heartbeatInterval,
      Redaction redaction,
      JobDetailsProbe.Wanted wanted,
      Heartbeats.@Nullable Expected expected) {}

  record Answer(
      FlinkView view, Instant readAt, HealthCheck.@Nullable Window window, Heartbeats heartbeats) {
    Answer(FlinkView view, Instant readAt, HealthCheck.@Nullable Window window) {
      this(view, readAt, window, Heartbeats.UNREAD);
    }

    Answer with(Heartbeats other) {
      return new Answer(view, readAt, window, other);
    }

    Answer(FlinkView view, Instant readAt) {
      this(view, readAt, null);
    }
  }

  /** Whether two answers lead to the same decision. Only a job's first checkpoint changes one. */
  static boolean same(Answer a, Answer b) {
    return relevantParts(a.view()).equals(relevantParts(b.view()))
        && a.heartbeats().hung().equals(b.heartbeats().hung());
  }

  private static FlinkView relevantParts(FlinkView view) {
    return view instanceof KnownJob job && job.checkpointId() != null
        ? new KnownJob(
            job.jobId(),
            job.state(),
            job.healthy(),
            0L,
            false,
            job.savepoint(),
            job.failure(),
            job.trigger(),
            job.taskManagers(),
            job.details().withCheckpointAt(null))
        : view;
  }

  CompletableFuture<Answer> ask(Question question, @Nullable Answer previous) {
    Endpoint endpoint = question.endpoint();
    if (endpoint == null) {
      return CompletableFuture.completedFuture(silent(previous, "no JobManager is running"));
    }
    String jobId = question.jobId();
    CompletableFuture<Answer> answer =
        jobId == null
            ? askAboutCluster(endpoint, question.taskManagers())
            : askAboutJob(endpoint, question, jobId, previous)
                .thenCompose(read -> details.complete(endpoint, question.wanted(), read, previous))
                .thenCompose(read -> addSnapshots(endpoint, question, read, previous));
    return answer
        .thenCompose(read -> addHeartbeats(endpoint, question, read, previous))
        .exceptionally(failure -> silent(previous, Http.describe(failure)));
  }

  /** A poll that fails forgets all, since a new leader has yet to hear from any TaskManager. */
  private CompletableFuture<Answer> addHeartbeats(
      Endpoint endpoint, Question question, Answer answer, @Nullable Answer previous) {
    Heartbeats.Expected expected = question.expected();
    Heartbeats last = previous == null ? Heartbeats.UNREAD : previous.heartbeats();
    if (expected == null) {
      return CompletableFuture.completedFuture(answer.with(Heartbeats.UNREAD));
    }
    // A stop is polled every few milliseconds, and each call adds to the downtime.
    if (!last.isDue(clock.instant()) || (question.stop() != null && last.hungAt().isEmpty())) {
      return CompletableFuture.completedFuture(answer.with(last));
    }
    return flink
        .taskManagers(endpoint)
        .thenApply(listed -> last.next(expected, listed, clock.instant()))
        .exceptionally(failure -> Heartbeats.UNREAD)
        .thenApply(answer::with);
  }

  private CompletableFuture<Answer> addSnapshots(
      Endpoint endpoint, Question question, Answer answer, @Nullable Answer previous) {
    if (!(answer.view() instanceof KnownJob job)) {
      return CompletableFuture.completedFuture(answer);
    }
    SnapshotOperation snapshot = question.wanted().snapshot();
    Trigger stop = job.trigger();
    CompletableFuture<KnownJob> known =
        question.wanted().measuresStop() && stop != null
            ? flink.measured(endpoint, job.jobId(), stop).thenApply(job::withTrigger)
            : CompletableFuture.completedFuture(job);
    if (snapshot != null) {
      Trigger last =
          previous != null && previous.view() instanceof KnownJob before
              ? before.details().requested()
              : null;
      known =
          known.thenCombine(
              flink
                  .trigger(
                      endpoint, job.jobId(), snapshot.triggerId(), snapshot.directory() != null)
                  .thenCompose(
                      trigger ->
                          flink.measured(endpoint, job.jobId(), redacted(question, trigger))),
              (each, requested) ->
                  each.withDetails(
                      each.details().withRequested(requested.following(last, clock.instant()))));
    }
    return known.thenApply(view -> new Answer(view, answer.readAt(), answer.window()));
  }

  private static Trigger redacted(Question question, Trigger trigger) {
    return trigger.state() == Trigger.State.FAILED
        ? new Trigger(
            trigger.id(), trigger.state(), question.redaction().rootCause(trigger.detail()))
        : trigger;
  }

  private Answer silent(@Nullable Answer previous, String error) {
    Instant now = clock.instant();
    return new Answer(
        new FlinkView.Silent(
            previous != null && previous.view() instanceof FlinkView.Silent last
                ? last.since()
                : now,
            error),
        now);
  }

  private CompletableFuture<Answer> askAboutCluster(Endpoint endpoint, boolean taskManagers) {
    CompletableFuture<FlinkView.Overview> cluster = flink.overview(endpoint);
    return (taskManagers
            ? cluster.thenCombine(
                flink.taskManagers(endpoint),
                (idle, heartbeats) ->
                    new FlinkView.Overview(
                        idle.slots(),
                        idle.freeSlots(),
                        idle.runningJobs(),
                        Set.copyOf(heartbeats.keySet())))
            : cluster)
        .thenApply(idle -> new Answer(idle, clock.instant()));
  }

  private CompletableFuture<Answer> askAboutJob(
      Endpoint endpoint, Question question, String jobId, @Nullable Answer previous) {
    KnownJob known =
        previous != null && previous.view() instanceof KnownJob job && job.jobId().equals(jobId)
            ? job
            : null;
    if (previous != null
        && known != null
        && canBeReused(known)
        && question.atRest()
        && !question.taskManagers()
        && clock.instant().isBefore(previous.readAt().plus(FULL_READ_AT_REST))) {
      return flink
          .job(endpoint, jobId)
          .thenCompose(
              job ->
                  job.filter(
                              now ->
                                  now.healthy()
                                      && now.changedAt().equals(known.details().changedAt()))
                          .isPresent()
                      ? CompletableFuture.completedFuture(previous)
                      : read(endpoint, question, jobId, known, null));
    }
    Stop stop = question.stop();
    if (stop == null || stop.method() == StopMethod.CANCEL) {
      return read(endpoint, question, jobId, known, null);
    }
    return flink
        .trigger(endpoint, jobId, stop.triggerId(), stop.method() == StopMethod.SAVEPOINT)
        .thenCompose(
            trigger -> {
              if (trigger.state() == Trigger.State.FAILED) {
                return read(endpoint, question, jobId, known, redacted(question, trigger));
              }
              boolean recent =
                  previous != null && clock.instant().isBefore(previous.readAt().plus(FULL_READ));
              // A job runs on after its checkpoint, so only the news of that skips a read.
              boolean urgent =
                  trigger.state() == Trigger.State.SUCCEEDED
                      && (stop.method() == StopMethod.SAVEPOINT
                          || (known != null && !trigger.equals(known.trigger())));
              return previous != null
                      && known != null
                      && known.taskManagers() != null
                      && (recent || urgent)
                  ? CompletableFuture.completedFuture(
                      new Answer(known.withTrigger(trigger), previous.readAt()))
                  : read(endpoint, question, jobId, known, trigger);
            });
  }

  /** An answer that holds details of an earlier stop, snapshot or rescale must be read anew. */
  private static boolean canBeReused(KnownJob job) {
    return job.healthy()
        && job.trigger() == null
        && job.taskManagers() == null
        && job.details().requested() == null
        && job.details().healthCheckFailure() == null
        && job.details().vertices().isEmpty();
  }

  /**
   * The job's state is read first, because statistics that are read after a final state are final
   * too.
   */
  private CompletableFuture<Answer> read(
      Endpoint endpoint,
      Question question,
      String jobId,
      @Nullable KnownJob known,
      @Nullable Trigger trigger) {
    return flink
        .job(endpoint, jobId)
        .thenCompose(
            job ->
                job.isEmpty()
                    ? noSuchJob(endpoint, question, jobId)
                    : details(endpoint, question, jobId, job.get(), known, trigger))
        .thenApply(view -> new Answer(view, clock.instant()));
  }

  private CompletableFuture<FlinkView> noSuchJob(
      Endpoint endpoint, Question question, String jobId) {
    return question.taskManagers()
        ? flink
            .taskManagers(endpoint)
            .thenApply(
                heartbeats -> new FlinkView.NoSuchJob(jobId, Set.copyOf(heartbeats.keySet())))
        : CompletableFuture.completedFuture(new FlinkView.NoSuchJob(jobId, null));
  }

  private CompletableFuture<FlinkView> details(
      Endpoint endpoint,
      Question question,
      String jobId,
      JobSummary job,
      @Nullable KnownJob known,
      @Nullable Trigger trigger) {
    boolean cancelling = job.state().startsWith("CANCEL");
    boolean mayHaveFailed =
        job.state().matches("RESTARTING|FAILING|FAILED")
            || (!job.healthy()
                && job.state().matches("RUNNING|CREATED")
                && job.age().compareTo(YOUNG) >= 0)
            || restartedUnseen(job, known);
    CompletableFuture<Snapshots> snapshots =
        (cancelling && known != null) || job.state().equals("INITIALIZING")
            ? CompletableFuture.completedFuture(
                known == null
                    ? Snapshots.NONE
                    : new Snapshots(
                        known.checkpointId(),
                        null,
                        false,
                        known.savepoint(),
                        null,
                        known.details().checkpointAt(),
                        null,
                        FailedCheckpoints.NONE))
            : flink.snapshots(endpoint, jobId);
    CompletableFuture<List<Thrown>> exceptions =
        mayHaveFailed
            ? flink.exceptions(endpoint, jobId).exceptionally(failure -> List.of())
            : CompletableFuture.completedFuture(List.of());
    CompletableFuture<Optional<Set<String>>> taskManagers =
        job.over() || (question.taskManagers() && !cancelling)
            ? flink
                .taskManagers(endpoint)
                .thenApply(
                    heartbeats ->
                        Optional.of(responsive(heartbeats, job, question.heartbeatInterval())))
            : cancelling && known != null
                ? CompletableFuture.completedFuture(Optional.ofNullable(known.taskManagers()))
                : CompletableFuture.completedFuture(Optional.empty());
    return CompletableFuture.allOf(snapshots, exceptions, taskManagers)
        .thenApply(
            all -> {
              Snapshots statistics = snapshots.join();
              String failure = failure(question.redaction(), exceptions.join(), known, statistics);
              List<TaskFailure> failures =
                  FailureHistory.merge(
                      known == null ? List.of() : known.details().failures(),
                      exceptions.join(),
                      job,
                      statistics,
                      question.redaction());
              return new KnownJob(
                  jobId,
                  job.state(),
                  job.healthy(),
                  statistics.checkpointId(),
                  statistics.inProgress(),
                  statistics.savepoint(),
                  failure,
                  trigger,
                  taskManagers.join().orElse(null),
                  FlinkView.JobDetails.NONE
                      .with()
                      .checkpointAt(statistics.checkpointAt())
                      .smallState(
                          statistics.checkpointBytes() != null
                              && statistics.checkpointBytes() < SMALL_STATE_BYTES)
                      .changedAt(job.changedAt())
                      .failures(failures)
                      .checkpointFailure(
                          checkpointFailure(question.redaction(), job, known, statistics))
                      .build());
            });
  }

  /**
   * Whether a job that runs may have failed over without a poll seeing it. A young job is not
   * asked, since Flink would cache that it has no failure.
   */
  private static boolean restartedUnseen(JobSummary job, @Nullable KnownJob known) {
    return job.healthy()
        && (known == null
            ? job.age().compareTo(YOUNG) >= 0
            : known.healthy() && !job.changedAt().equals(known.details().changedAt()));
  }

  /**
   * The TaskManagers that have answered their last heartbeat. Being registered is not enough: a job
   * can drop a TaskManager after two missed heartbeats, before the cluster does.
   */
  static Set<String> responsive(
      Map<String, Instant> heartbeats, JobSummary job, Duration interval) {
    Instant since = job.startedAt().plus(job.age()).minus(interval).minus(interval.dividedBy(2));
    return heartbeats.entrySet().stream()
        .filter(each -> job.startedAt().isAfter(since) || each.getValue().isAfter(since))
        .map(Map.Entry::getKey)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The cause stays the first that was seen, so that status is not written for each failure. */
  private static @Nullable CheckpointFailure checkpointFailure(
      Redaction redaction, JobSummary job, @Nullable KnownJob known, Snapshots snapshots) {
    FailedCheckpoints failed = snapshots.failed();
    boolean interrupted = failed.inARow() < RetryState.REPEATED;
    CheckpointFailure before =
        known != null && Objects.equals(known.checkpointId(), snapshots.checkpointId())
            ? known.details().checkpointFailure()
            : null;
    if (before != null && (interrupted || !before.interrupted())) {
      return before;
    }
    return failed.inARow() + failed.interrupted() >= RetryState.REPEATED
        ? new CheckpointFailure(
            redaction.rootCause(failed.lastCause()),
            Objects.requireNonNullElse(snapshots.checkpointAt(), job.startedAt()),
            interrupted)
        : null;
  }

  private static @Nullable String failure(
      Redaction redaction, List<Thrown> exceptions, @Nullable KnownJob known, Snapshots snapshots) {
    if (!exceptions.isEmpty()) {
      return redaction.rootCause(exceptions.get(0).stackTrace());
    }
    if (known != null && known.failure() != null) {
      return known.failure();
    }
    return snapshots.checkpointId() == null && snapshots.failure() != null
        ? redaction.rootCause(snapshots.failure())
        : null;
  }
}
