package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.Retention;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.Storage;
import dev.baton.api.status.Sweep;
import dev.baton.operator.decide.model.Action;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has a sweeper delete what past attempts left behind, and the savepoints of deleted
 * FlinkStateSnapshots. Its orders are in status before it exists, and it is called off as soon as
 * something is needed that they do not keep.
 */
final class Sweeping {
  private static final Duration LIMIT = Duration.ofMinutes(30);
  private static final Duration FIRST_RETRY = Duration.ofSeconds(30);
  private static final Duration LAST_RETRY = Duration.ofHours(1);

  /** How soon to look again at what a checkpoint still referred to. */
  private static final Duration SHARED = Duration.ofHours(1);

  private static final int MOST_DIRECTORIES = 12;
  private static final int MOST_DISPOSALS = 20;

  private final Pass pass;
  private final Run run;
  private final Needs needs;
  private Retention retention;

  private Sweeping(Pass pass, Run run) {
    this.pass = pass;
    this.run = run;
    needs = new Needs(pass);
    retention = Objects.requireNonNullElse(pass.retention, Retention.NEW);
  }

  static void advance(Pass pass) {
    if (pass.current != null) {
      Sweeping sweeping = new Sweeping(pass, pass.current);
      sweeping.step();
      pass.retention = sweeping.retention;
    }
  }

  static void callOff(Pass pass) {
    Retention retention = pass.retention;
    if (retention != null && retention.sweep() != null && !retention.sweep().over()) {
      pass.retention = retention.recordSweep(retention.sweep().ended(List.of()));
    }
  }

  /** Whether a sweeper may be at work that does not know of this snapshot. */
  static boolean threatens(Pass pass, String path) {
    Sweep sweep = pass.retention == null ? null : pass.retention.sweep();
    return sweep != null && !sweep.keep().contains(path);
  }

  /**
   * A clean stop with a savepoint leaves only a few records, which can wait for a sweep that has
   * more to do.
   */
  static void succeeded(Pass pass, Run run, SubmitterState.@Nullable Found found) {
    boolean clean =
        found != null
            && found.savepoint()
            && run.storage().recorded()
            && run.end() != null
            && run.end().outcome() == Outcome.STOPPED
            && run.end().savepoint() != null
            && run.stop() != null
            && run.stop().serial() == 1;
    if (!clean && pass.seen.snapshotsView() != null) {
      pass.retention =
          Objects.requireNonNullElse(pass.retention, Retention.NEW)
              .withLittered(run.attempt().number());
    }
  }

  static String parent(String directory) {
    return directory.substring(0, Math.max(0, directory.lastIndexOf('/')));
  }

  private void step() {
    noteDirectories();
    retention = retention.recordGivenUp(GivenUpState.kept(pass, retention));
    Sweep sweep = retention.sweep();
    if (sweep != null && !sweep.over()) {
      follow(sweep);
    } else if (sweep != null
        && pass.snapshotsView().sweeper().gone()
        && deleted().noneMatch(this::disposed)) {
      retention = retention.withSweep(null);
    }
    if (!pass.inDowntime()) {
      List<String> dispose =
          deleted()
              .flatMap(snapshot -> settle(snapshot).stream())
              .distinct()
              .limit(MOST_DISPOSALS)
              .toList();
      if (retention.sweep() == null && quiet()) {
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
                    .map(Sweeping::parent),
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
    return pass.snapshotsView().snapshots().stream()
        .filter(each -> each.deleted() && each.hasFinalizer() && each.disposable());
  }

  private boolean disposed(SnapshotView snapshot) {
    Sweep sweep = retention.sweep();
    return sweep != null && sweep.over() && sweep.dispose().contains(snapshot.path());
  }

  /** Lets it go, or says what it waits for. Returns its path if a sweeper may delete that. */
  private Optional<String> settle(SnapshotView snapshot) {
    String path = Objects.requireNonNull(snapshot.path());
    if (disposed(snapshot) || listedAgain(path)) {
      pass.write(new Action.RemoveSnapshotFinalizer(snapshot.name(), snapshot.uid()));
      return Optional.empty();
    }
    String needer = needs.needing(snapshot);
    RetryState failure = retention.failure();
    String waitsFor =
        needer != null
            ? "Its data stays for as long as " + needer + " needs it."
            : retention.shared().contains(path)
                ? "Its data stays for as long as a checkpoint refers to it."
                : failure != null ? failure.message() : "Its data is being deleted.";
    Taking.report(
        pass,
        snapshot,
        snapshot
            .status()
            .withMessage(
                waitsFor
                    + " To let it go and keep the data, set spec.savepoint.disposeOnDelete to false."));
    return needer == null ? Optional.of(path) : Optional.empty();
  }

  /** The data then goes with the last resource that lists it. */
  private boolean listedAgain(String path) {
    return pass.snapshotsView().snapshots().stream()
        .anyMatch(
            other -> !other.deleted() && other.path() != null && Needs.same(other.path(), path));
  }

  /**
   * A sweeper takes a submitter's room and CPU, so it waits for a moment when the job needs
   * neither.
   */
  private boolean quiet() {
    Candidate candidate = pass.candidate;
    End end = run.end();
    boolean stuck =
        candidate != null
            && candidate.obstacle() != null
            && !CandidateWatch.lacksRoom(candidate.obstacle());
    return pass.intent.spec() != null
        && pass.snapshotsView().canSweep()
        && pass.seen.revisions().containsKey(run.attempt().version().revision())
        && (end == null ? run.progress().provenAt() != null && !run.stopping() : end.fenced())
        && (stuck
            || (candidate == null
                && pass.clusters.size() <= (end == null || !pass.suspended ? 1 : 0)));
  }

  private void beginIfDue(List<String> dispose) {
    RetryState failure = retention.failure();
    if (failure != null && failure.retryAt() != null && !pass.reached(failure.retryAt())) {
      return;
    }
    Run oldest = pass.fallback == null ? run : pass.fallback.run();
    End end = run.end();
    // A job that finishes deletes its checkpoints, and it may have done so unseen.
    boolean keptItsCheckpoints =
        Needs.hasCheckpoint(run)
            && (end == null
                || (end.savepoint() == null
                    && !Reruns.finished(run)
                    && !Reruns.mayHaveFinished(run)
                    && !mayHaveBeenRevived()));
    Sweep sweep =
        new Sweep(
            retention.sweeps() + 1,
            run.attempt().version().revision(),
            pass.now,
            GivenUpState.sparedUpTo(retention),
            // Until this run is known to have left a record, a successor needs those of the one
            // before.
            pass.policy.snapshots().history().cleanUp()
                    && (run.progress().seenAt() != null || run.progress().provenAt() != null)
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
        || (retention.sharedAt() != null && pass.elapsed(retention.sharedAt(), SHARED))) {
      retention = retention.recordSweep(sweep);
    } else {
      retention = retention.withFailure(null);
    }
  }

  /** A stop that seems to have failed may have ended the job, which a failover then ran again. */
  private boolean mayHaveBeenRevived() {
    return run.stop() != null
        && run.stop().setback() != null
        && ClusterView.failsOver(run.launch().jobManagerProcess());
  }

  /** A listed savepoint needs no mention, since no savepoint is deleted unless it is named. */
  private List<String> keep() {
    String own = run.storage().checkpointDirectory();
    Stream<String> listed =
        Stream.concat(
            pass.snapshotsView().snapshots().stream()
                .filter(each -> !each.deleted())
                .map(SnapshotView::path),
            pass.snapshots == null
                ? Stream.empty()
                : pass.snapshots.unlisted().stream()
                    .map(PendingSnapshotResource::taken)
                    .filter(Objects::nonNull)
                    .map(CompletedSnapshot::path));
    SnapshotOperation take = pass.snapshots == null ? null : pass.snapshots.take();
    Stream<String> checkpoints =
        Stream.of(
                listed,
                pass.snapshotsView().namedElsewhere().stream(),
                Stream.ofNullable(
                    take == null || take.taken() == null ? null : take.taken().path()))
            .flatMap(each -> each)
            .filter(
                path ->
                    path != null
                        && path.contains("/chk-")
                        && underOurDirectories(path)
                        && (own == null || !path.startsWith(own)));
    return Stream.of(
            needs.paths().stream(),
            checkpoints,
            retention.givenUp().stream().flatMap(each -> each.paths().stream()))
        .flatMap(each -> each)
        .distinct()
        .sorted()
        .toList();
  }

  private boolean underOurDirectories(String path) {
    return retention.directories().stream()
        .anyMatch(directory -> path.contains(directory.replaceFirst("^[^/]*/+", "")));
  }

  private void follow(Sweep sweep) {
    SweeperView sweeper = pass.snapshotsView().sweeper();
    Set<String> spared = sweeper.stillReferenced();
    if (spared != null) {
      Map<Boolean, List<String>> byShared =
          sweep.dispose().stream()
              .collect(Collectors.partitioningBy(path -> spared.contains(Needs.ending(path))));
      retention =
          retention
              .recordSweep(sweep.ended(byShared.getOrDefault(false, List.of())))
              .recordResult(
                  digest(sweep),
                  byShared.getOrDefault(true, List.of()),
                  spared.isEmpty() ? null : pass.now);
    } else if (inTheWay(sweep)) {
      retention = retention.recordSweep(sweep.ended(List.of()));
    } else if (sweeper.failure() != null) {
      fail(sweep, sweeper.failure());
    } else if (pass.elapsed(sweep.since(), LIMIT)) {
      fail(sweep, "the sweeper did not end in " + LIMIT.toMinutes() + " min");
    }
  }

  private boolean inTheWay(Sweep sweep) {
    Candidate candidate = pass.candidate;
    boolean keepsTooLittle =
        !sweep.keep().containsAll(keep())
            || sweep.dispose().stream()
                .anyMatch(
                    path ->
                        listedAgain(path)
                            || deleted()
                                .noneMatch(
                                    snapshot ->
                                        path.equals(snapshot.path())
                                            && needs.needing(snapshot) == null));
    return keepsTooLittle
        || pass.inDowntime()
        || (sweep.below() > 0 && !pass.policy.snapshots().history().cleanUp())
        || (candidate != null
            && candidate.obstacle() != null
            && CandidateWatch.lacksRoom(candidate.obstacle()));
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
                    pass.intent.generation(),
                    count,
                    "RetentionFailed",
                    message,
                    pass.now.plus(Patience.doubling(FIRST_RETRY, count - 1, LAST_RETRY))));
    pass.warn("RetentionFailed", message);
  }

  /** Changes when there may be more to delete, which the newest attempt's own state never is. */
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
