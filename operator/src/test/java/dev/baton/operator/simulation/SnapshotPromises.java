package dev.baton.operator.simulation;

import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Listing;
import dev.baton.api.status.Occasion;
import dev.baton.api.status.Retention;
import dev.baton.api.status.Run;
import dev.baton.api.status.Snapshot;
import dev.baton.api.status.Take;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.simulation.Violation.Promise;
import dev.baton.operator.simulation.Volumes.Saved;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The promises about snapshots and their deletion, judged by what is really in storage. */
final class SnapshotPromises {
  /** Baton gives up on a snapshot that takes longer. */
  private static final long PATIENCE = Spec.CHECKPOINT_TIMEOUT.toMillis();

  private final World world;

  /** The FlinkStateSnapshot that each recorded trigger is for. */
  private final Map<String, String> requests = new HashMap<>();

  private final Map<String, Long> begunAt = new HashMap<>();

  /** The JobManager that each trigger was recorded for. Its successor takes a late copy for new. */
  private final Map<String, JobManager> meantFor = new HashMap<>();

  /** The JobManager that could tell the operator of each request's savepoint. */
  private final Map<String, JobManager> witnesses = new HashMap<>();

  private final Set<Integer> forNonces = new HashSet<>();

  SnapshotPromises(World world) {
    this.world = world;
  }

  void statusWritten(FlinkDeploymentStatus status) {
    Take take = status.snapshots() == null ? null : status.snapshots().take();
    if (take != null) {
      requests.put(take.triggerId(), take.uid());
      meantFor.putIfAbsent(
          take.triggerId(), world.flink.reach(status.current().attempt().cluster()));
    }
  }

  void begun(String triggerId) {
    begunAt.put(triggerId, world.time.now());
  }

  /** One request makes one savepoint, unless nobody could learn of the first. */
  void taken(FlinkJob job, String triggerId) {
    String recorded = triggerId.replaceFirst("\\+.*", "");
    String request = requests.get(recorded);
    if (world.time.now() - begunAt.get(triggerId) < PATIENCE
        && job.jobManager.equals(meantFor.get(recorded))
        && job.jobManager.equals(witnesses.put(request + job, job.jobManager))) {
      throw new Violation(Promise.ONE_SNAPSHOT, request + " has made a second savepoint");
    }
  }

  void lists(Listing listing) {
    if (listing.occasion() == Occasion.PERIODIC) {
      world.reached.add(Situation.PERIODIC_SNAPSHOT);
      if (world.listings.all().stream()
          .anyMatch(each -> each.occasion() == Occasion.PERIODIC && each.pending())) {
        throw new Violation(Promise.ONE_SNAPSHOT, "periodic requests pile up");
      }
    } else if (listing.taken() == null) {
      forNonces.add(listing.serial());
      List<Spec> specs = world.user.specs;
      long changes =
          IntStream.range(1, specs.size())
              .filter(
                  i ->
                      !Objects.equals(specs.get(i).savepointNonce, specs.get(i - 1).savepointNonce))
              .count();
      if (forNonces.size() > changes) {
        throw new Violation(Promise.ONE_SNAPSHOT, "one nonce has made two requests");
      }
    }
  }

  void expires(SnapshotView snapshot) {
    Fallback fallback = world.status().fallback();
    // A snapshot of the version on trial closes the way back.
    boolean wayBack =
        fallback != null
            && snapshot.savepoint()
            && snapshot.path() != null
            && snapshot.path().equals(stateOf(fallback.run()))
            && snapshot.path().equals(stateOf(world.status().current()));
    if (snapshot.occasion() == Occasion.MANUAL || (wayBack && world.faults.editsOnly)) {
      throw new Violation(
          Promise.KEEPS_WHAT_IS_NEEDED,
          snapshot.name()
              + " is given up, although it is "
              + (wayBack ? "the way back" : "someone's"));
    }
  }

  /** Whatever is needed and whole before a deletion is whole after it. */
  void deletes(Runnable deletion) {
    Map<String, String> needed = new TreeMap<>();
    FlinkDeploymentStatus status = world.status();
    need(needed, Volumes.IMPORTED.path(), "not Baton's");
    world.listings.all().stream()
        .filter(each -> !each.deleted())
        .forEach(each -> need(needed, each.path(), "listed as " + each.name()));
    if (status.current() != null) {
      need(needed, stateOf(status.current()), "the job's state");
    }
    if (status.fallback() != null) {
      need(needed, stateOf(status.fallback().run()), "the way back");
    }
    if (status.candidate() != null && status.candidate().checkedAt() != null) {
      need(needed, status.candidate().origin().path(), "about to be restored");
    }
    deletion.run();
    needed.forEach(
        (path, why) -> {
          if (world.volumes.whole(path) == null) {
            throw new Violation(
                Promise.KEEPS_WHAT_IS_NEEDED, path + " is destroyed, although it is " + why);
          }
        });
  }

  private void need(Map<String, String> needed, String path, String why) {
    if (path != null && world.volumes.whole(path) != null) {
      needed.put(path, why);
    }
  }

  /** What a successor of the run would really have to start from. */
  private String stateOf(Run run) {
    for (FlinkJob job : world.flink.jobs) {
      if (job.attempt.jobId().equals(run.attempt().jobId())
          && (job.newest != null || job.reachedEndOfInput)) {
        return job.reachedEndOfInput ? null : job.newest.path();
      }
    }
    return run.launch().restoredFrom() == null ? null : run.launch().restoredFrom().path();
  }

  /** Whether no request and no deletion is outstanding. */
  boolean settled() {
    FlinkDeploymentStatus status = world.status();
    Retention retention = Objects.requireNonNullElse(status.retention(), Retention.NEW);
    boolean canSweep =
        status.current() != null
            && world.kubernetes.revisions.containsKey(
                status.current().attempt().version().revision());
    return retention.sweep() == null
        && (retention.failure() == null || !canSweep)
        && status.snapshots().take() == null
        && status.snapshots().unlisted().isEmpty()
        && world.listings.all().stream().noneMatch(SnapshotView::pending);
  }

  /** At rest, no more is kept than the spec says, but for what it names and what the job needs. */
  void checkTidy() {
    Spec spec = world.spec();
    FlinkDeploymentStatus status = world.status();
    Run run = status.current();
    if (run == null
        || status.fallback() != null
        || spec.scheduled
        || !world.kubernetes.revisions.containsKey(run.attempt().version().revision())) {
      return;
    }
    Snapshot source = run.launch().restoredFrom();
    List<String> needed =
        Arrays.asList(
            spec.initialSavepointPath, stateOf(run), source == null ? null : source.path());
    long listed =
        world.listings.all().stream()
            .filter(
                each ->
                    each.path() != null
                        && (each.occasion() != Occasion.MANUAL || each.deleted())
                        && !needed.contains(each.path()))
            .count();
    if (listed > spec.keptSnapshots) {
      throw new Violation(Promise.BOUNDED, listed + " snapshots are kept");
    }
    for (FlinkJob job : world.flink.jobs) {
      Saved left = world.volumes.folder(job.attempt.jobId()).checkpoint;
      if (left != null
          && job.attempt.number() > 0
          && job.attempt.number() < run.attempt().number()
          && status.retention().sharedAt() == null
          && left.visibleTo(world.user.program(run.attempt()))
          && Stream.of(
                  needed.stream(),
                  world.listings.all().stream().map(SnapshotView::path),
                  Stream.of(status.retention().abandoned()))
              .flatMap(each -> each)
              .noneMatch(path -> path != null && path.contains(job.attempt.jobId()))) {
        throw new Violation(Promise.BOUNDED, left.path() + " is never deleted");
      }
    }
  }
}
