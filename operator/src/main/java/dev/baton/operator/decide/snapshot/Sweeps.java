package dev.baton.operator.decide.snapshot;

import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.End;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.Retention;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Storage;
import dev.baton.api.status.Sweep;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SweeperView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what past attempts left in storage, and the savepoints of deleted FlinkStateSnapshots. A
 * Kubernetes Job, the sweeper, does that. What it is to delete and to keep is stored in status as a
 * {@link Sweep} before it exists, and it is cancelled as soon as something else has to be kept.
 *
 * <p>What past attempts left is their checkpoint directories and changelogs, unfinished savepoints,
 * Baton's records, and the archives in {@code baton-archive}. An archive in a {@code
 * jobmanager.archive.fs.dir} of the user's stays. So does a snapshot that a job's spec or a
 * FlinkStateSnapshot with {@code alreadyExists} in the same namespace names, and a directory that a
 * kept checkpoint refers to, as under the claim mode {@code CLAIM} or with the changelog.
 *
 * <p>A session job is swept only while its session has a cluster.
 */
public final class Sweeps {
  private static final Duration LIMIT = Duration.ofMinutes(30);
  private static final Duration FIRST_RETRY = Duration.ofSeconds(30);
  private static final Duration LAST_RETRY = Duration.ofHours(1);

  /** How soon to look again at the files that a checkpoint still referred to. */
  private static final Duration RECHECK_REFERENCED = Duration.ofHours(1);

  private static final int MOST_DIRECTORIES = 12;
  private static final int MOST_DISPOSALS = 20;

  private final Draft draft;
  private final Run run;
  private final ProtectedState protectedState;
  private Retention retention;

  private Sweeps(Draft draft, Run run) {
    this.draft = draft;
    this.run = run;
    protectedState = new ProtectedState(draft);
    retention = Objects.requireNonNullElse(draft.snapshots().retention(), Retention.NEW);
  }

  public static void advance(Draft draft) {
    if (draft.job().exists()) {
      Sweeps sweeps = new Sweeps(draft, draft.job().run());
      sweeps.update();
      draft.snapshots().recordRetention(sweeps.retention);
    }
  }

  public static void cancel(Draft draft) {
    Retention retention = draft.snapshots().retention();
    if (retention != null && retention.sweep() != null && !retention.sweep().over()) {
      draft.snapshots().recordRetention(retention.recordSweep(retention.sweep().ended(List.of())));
    }
  }

  /** Whether a sweeper may be at work that does not know of this snapshot. */
  public static boolean mayDelete(Draft draft, String path) {
    Sweep sweep =
        draft.snapshots().retention() == null ? null : draft.snapshots().retention().sweep();
    return sweep != null && !sweep.keep().contains(path);
  }

  /**
   * Takes note that a replaced run has left files behind. A clean stop with a savepoint leaves only
   * a few records, which can wait for a sweep that has more to do.
   */
  public static void noteReplaced(Draft draft, Run run, SubmitterState.@Nullable Found found) {
    boolean clean =
        found != null
            && found.savepoint()
            && run.storage().recorded()
            && run.end() != null
            && run.end().outcome() == Outcome.STOPPED
            && run.end().savepoint() != null
            && run.stop() != null
            && run.stop().serial() == 1;
    if (!clean && draft.snapshots().areAvailable()) {
      draft
          .snapshots()
          .recordRetention(
              Objects.requireNonNullElse(draft.snapshots().retention(), Retention.NEW)
                  .withLittered(run.attempt().number()));
    }
  }

  private void update() {
    noteDirectories();
    retention = retention.recordGivenUp(DroppedStates.kept(draft, retention));
    Sweep sweep = retention.sweep();
    if (sweep != null && !sweep.over()) {
      follow(sweep);
    } else if (sweep != null
        && draft.snapshotsView().sweeper().gone()
        && deleted().noneMatch(this::disposed)) {
      retention = retention.withSweep(null);
    }
    if (!draft.inDowntime()) {
      List<String> dispose =
          deleted()
              .flatMap(snapshot -> finishOrReport(snapshot).stream())
              .distinct()
              .limit(MOST_DISPOSALS)
              .toList();
      if (retention.sweep() == null && jobIsAtRest()) {
        beginIfDue(dispose);
      }
    }
  }

  private void noteDirectories() {
    Storage storage = run.storage();
    List<String> directories =
        Stream.of(
                Stream.of(storage.checkpointDirectory(), storage.stopDirectory())
                    .filter(Objects::nonNull)
                    .map(SnapshotPaths::parent),
                Stream.ofNullable(storage.archiveDirectory()),
                retention.directories().stream())
            .flatMap(each -> each)
            .distinct()
            .limit(MOST_DIRECTORIES)
            .toList();
    retention = retention.withDirectories(directories);
  }

  /** The deleted resources that wait for their data to go. */
  private Stream<SnapshotView> deleted() {
    return draft.snapshotsView().snapshots().stream()
        .filter(each -> each.deleted() && each.hasFinalizer() && each.disposable());
  }

  private boolean disposed(SnapshotView snapshot) {
    Sweep sweep = retention.sweep();
    return sweep != null && sweep.over() && sweep.dispose().contains(snapshot.path());
  }

  /**
   * Lets a deleted FlinkStateSnapshot go, or says what it waits for. Returns its path if a sweeper
   * may delete that.
   */
  private Optional<String> finishOrReport(SnapshotView snapshot) {
    String path = Objects.requireNonNull(snapshot.path());
    if (disposed(snapshot) || namedByAnother(path)) {
      draft.write(new Action.RemoveSnapshotFinalizer(snapshot.name(), snapshot.uid()));
      return Optional.empty();
    }
    Optional<String> neededBy = protectedState.neededBy(snapshot);
    RetryState failure = retention.failure();
    String waitsFor =
        neededBy.isPresent()
            ? "Its data stays for as long as " + neededBy.get() + " needs it."
            : retention.shared().contains(path)
                ? "Its data stays for as long as a checkpoint refers to it."
                : failure != null ? failure.message() : "Its data is being deleted.";
    SnapshotRequests.report(
        draft,
        snapshot,
        snapshot
            .status()
            .withMessage(
                waitsFor
                    + " To let it go and keep the data, set spec.savepoint.disposeOnDelete to false."));
    return neededBy.isEmpty() ? Optional.of(path) : Optional.empty();
  }

  /**
   * If another FlinkStateSnapshot names the same data, that is deleted only with the last of them.
   */
  private boolean namedByAnother(String path) {
    return draft.snapshotsView().snapshots().stream()
        .anyMatch(
            other ->
                !other.deleted() && other.path() != null && SnapshotPaths.same(other.path(), path));
  }

  /**
   * A sweeper needs as much room and CPU as a submitter, so it waits until the job needs neither.
   */
  private boolean jobIsAtRest() {
    RunState state = draft.job().state();
    int expectedClusters = state.hasEnded() && draft.job().isSuspended() ? 0 : 1;
    boolean nothingIsStarting =
        draft.candidate().exists()
            ? draft.candidate().isBlocked() && !candidateLacksRoom()
            : draft.clusters().count() <= expectedClusters;
    return draft.intent().spec() != null
        && draft.snapshotsView().canSweep()
        && draft.hasRevision(run.attempt().version())
        && (state.isActive() ? run.proven() && !run.stopping() : state == RunState.FENCED)
        && nothingIsStarting;
  }

  private boolean candidateLacksRoom() {
    StartProblem problem = draft.candidate().exists() ? draft.candidate().startProblem() : null;
    return problem != null && StartProblems.lacksRoom(problem);
  }

  private void beginIfDue(List<String> dispose) {
    RetryState failure = retention.failure();
    if (failure != null && failure.retryAt() != null && !draft.reached(failure.retryAt())) {
      return;
    }
    Fallback rollbackTarget = draft.job().rollbackTarget();
    Run oldest = rollbackTarget == null ? run : rollbackTarget.run();
    End end = run.end();
    // A job that finishes deletes its checkpoints, and it may have done so unseen.
    boolean keptItsCheckpoints =
        ProtectedState.hasCheckpoint(run)
            && (end == null
                || (end.savepoint() == null
                    && !Reruns.finished(run)
                    && !Reruns.mayHaveFinished(run)
                    && !mayHaveBeenRerun()));
    Sweep sweep =
        new Sweep(
            retention.sweeps() + 1,
            run.attempt().version().revision(),
            draft.now(),
            DroppedStates.keptUpTo(retention),
            // A successor needs the previous run's records until this run has left its own.
            draft.policy().snapshots().history().cleanUp() && (run.seen() || run.proven())
                ? oldest.attempt().number()
                : 0,
            retention.directories(),
            keep(),
            keptItsCheckpoints ? run.storage().checkpointDirectory() : null,
            dispose,
            false);
    boolean leftovers =
        retention.littered() > 0
            && sweep.below() > 1
            && !sweep.directories().isEmpty()
            && !digest(sweep).equals(retention.swept());
    if (leftovers
        || !retention.shared().containsAll(dispose)
        || (retention.sharedAt() != null
            && draft.elapsed(retention.sharedAt(), RECHECK_REFERENCED))) {
      retention = retention.recordSweep(sweep);
    } else {
      retention = retention.withFailure(null);
    }
  }

  /** A stop that seems to have failed may have ended the job, which a failover then ran again. */
  private boolean mayHaveBeenRerun() {
    return run.stop() != null
        && run.stop().setback() != null
        && ClusterView.failsOver(run.launch().jobManagerProcess());
  }

  /**
   * The paths that the sweeper must keep. Savepoints are left out, since it deletes one only if it
   * is told to by name.
   */
  private List<String> keep() {
    String own = run.storage().checkpointDirectory();
    Stream<String> ofResources =
        Stream.concat(
            draft.snapshotsView().snapshots().stream()
                .filter(each -> !each.deleted())
                .map(SnapshotView::path),
            draft.snapshots().pendingResources().stream()
                .map(PendingSnapshotResource::taken)
                .filter(Objects::nonNull)
                .map(CompletedSnapshot::path));
    SnapshotOperation operation = draft.snapshots().operation();
    Stream<String> checkpoints =
        Stream.of(
                ofResources,
                draft.snapshotsView().namedElsewhere().stream(),
                Stream.ofNullable(
                    operation == null || operation.taken() == null
                        ? null
                        : operation.taken().path()))
            .flatMap(each -> each)
            .filter(
                path ->
                    path != null
                        && SnapshotPaths.isCheckpoint(path)
                        && (underOurDirectories(path) || isOfOurJobs(path))
                        && (own == null || !path.startsWith(own)));
    return Stream.of(
            protectedState.paths().stream(),
            checkpoints,
            retention.givenUp().stream().flatMap(each -> each.paths().stream()))
        .flatMap(each -> each)
        .distinct()
        .sorted()
        .toList();
  }

  private boolean underOurDirectories(String path) {
    return retention.directories().stream()
        .anyMatch(directory -> SnapshotPaths.isUnder(path, directory));
  }

  /** This holds however the directory is written, as with or without the host of an HDFS. */
  private boolean isOfOurJobs(String checkpoint) {
    String job = SnapshotPaths.parent(SnapshotPaths.name(checkpoint));
    return IntStream.rangeClosed(1, run.attempt().number())
        .anyMatch(attempt -> Ids.job(draft.intent().uid(), attempt).equals(job));
  }

  private void follow(Sweep sweep) {
    SweeperView sweeper = draft.snapshotsView().sweeper();
    Set<String> referenced = sweeper.stillReferenced();
    if (referenced != null) {
      Map<Boolean, List<String>> byReferenced =
          sweep.dispose().stream()
              .collect(
                  Collectors.partitioningBy(path -> referenced.contains(SnapshotPaths.name(path))));
      retention =
          retention
              .recordSweep(sweep.ended(byReferenced.getOrDefault(false, List.of())))
              .recordResult(
                  digest(sweep),
                  byReferenced.getOrDefault(true, List.of()),
                  referenced.isEmpty() ? null : draft.now());
    } else if (mustBeCancelled(sweep)) {
      retention = retention.recordSweep(sweep.ended(List.of()));
    } else if (sweeper.failure() != null) {
      fail(sweep, sweeper.failure());
    } else if (draft.elapsed(sweep.since(), LIMIT)) {
      fail(sweep, "the sweeper did not end in " + LIMIT.toMinutes() + " min");
    }
  }

  private boolean mustBeCancelled(Sweep sweep) {
    boolean keepsTooLittle =
        !sweep.keep().containsAll(keep())
            || sweep.dispose().stream()
                .anyMatch(
                    path ->
                        namedByAnother(path)
                            || deleted()
                                .noneMatch(
                                    snapshot ->
                                        path.equals(snapshot.path())
                                            && protectedState.neededBy(snapshot).isEmpty()));
    return keepsTooLittle
        || draft.inDowntime()
        || (sweep.below() > 0 && !draft.policy().snapshots().history().cleanUp())
        || candidateLacksRoom();
  }

  private void fail(Sweep sweep, String cause) {
    RetryState last = retention.failure();
    int count = last == null ? 1 : last.count() + 1;
    String message =
        "Old state could not be deleted, and Baton tries again with back-off: "
            + Report.sentence(cause);
    retention =
        retention
            .recordSweep(sweep.ended(List.of()))
            .withFailure(
                new RetryState(
                    draft.intent().generation(),
                    count,
                    "RetentionFailed",
                    message,
                    draft.now().plus(Timeouts.doubling(FIRST_RETRY, count - 1, LAST_RETRY))));
    draft.warn("RetentionFailed", message);
  }

  /**
   * A hash that changes when there may be more to delete. The current run's own paths are left out,
   * since they never add to that.
   */
  private String digest(Sweep sweep) {
    List<String> past =
        sweep.keep().stream().filter(path -> !path.contains(run.attempt().jobId())).toList();
    return Ids.hex(
        Math.min(retention.littered(), sweep.below() - 1)
            + " "
            + sweep.directories()
            + " "
            + past
            + (sweep.above() == 0 ? "" : " " + sweep.above()));
  }
}
