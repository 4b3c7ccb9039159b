package dev.baton.operator.simulation;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Retention;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.simulation.Violation.Promise;
import dev.baton.operator.simulation.Volumes.Saved;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The promises about snapshots and their deletion, judged by what is really in storage. */
final class SnapshotPromises {
  /** Baton gives up on a snapshot that takes longer. */
  private static final long TIMEOUT = Spec.CHECKPOINT_TIMEOUT.toMillis();

  private final World world;

  /** The FlinkStateSnapshot that each recorded trigger is for. */
  private final Map<String, String> requests = new HashMap<>();

  private final Map<String, Long> begunAt = new HashMap<>();

  /** The JobManager that each trigger was recorded for. Its successor takes a late copy for new. */
  private final Map<String, JobManager> meantFor = new HashMap<>();

  /** The JobManager that could tell the operator of each request's savepoint. */
  private final Map<String, JobManager> reporters = new HashMap<>();

  private final Set<String> forNonces = new HashSet<>();

  /**
   * The FlinkStateSnapshots that a person has deleted together with their data, and their paths.
   */
  private final Set<String> disposedOf = new HashSet<>();

  private final Map<String, String> paths = new HashMap<>();

  SnapshotPromises(World world) {
    this.world = world;
  }

  void statusWritten(FlinkDeploymentStatus status) {
    SnapshotOperation take = status.snapshots() == null ? null : status.snapshots().take();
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
    if (world.time.now() - begunAt.get(triggerId) < TIMEOUT
        && job.jobManager.equals(meantFor.get(recorded))
        && job.jobManager.equals(reporters.put(request + job, job.jobManager))) {
      throw new Violation(Promise.ONE_SNAPSHOT, request + " has made a second savepoint");
    }
  }

  void created(SnapshotTriggerType type, String name, boolean isRequest) {
    if (type == SnapshotTriggerType.PERIODIC) {
      world.reached.add(Situation.PERIODIC_SNAPSHOT);
      if (world.snapshots.all().stream()
          .anyMatch(each -> each.occasion() == SnapshotTriggerType.PERIODIC && each.pending())) {
        throw new Violation(Promise.ONE_SNAPSHOT, "periodic requests pile up");
      }
    } else if (isRequest) {
      forNonces.add(name);
      List<Spec> specs = world.user.specs;
      long changes =
          IntStream.range(1, specs.size())
              .filter(
                  i ->
                      !Objects.equals(specs.get(i).savepointNonce, specs.get(i - 1).savepointNonce)
                          // An invalid spec may be all that a new resource has shown.
                          || (specs.get(i).valid() && !specs.get(i - 1).valid()))
              .count();
      if (forNonces.size() > changes) {
        throw new Violation(Promise.ONE_SNAPSHOT, "one nonce has made two requests");
      }
    }
  }

  void mayDispose(SnapshotView snapshot) {
    disposedOf.add(snapshot.uid());
  }

  void pathOf(String uid, String path) {
    paths.put(uid, path);
  }

  void expires(SnapshotView snapshot) {
    Saved state = world.statePromises.state();
    boolean needed = state != null && state.savepoint() && state.path().equals(snapshot.path());
    if (snapshot.occasion() == SnapshotTriggerType.MANUAL
        || (needed
            && world.faults.editsOnly
            && !world.user.askedSince(1, spec -> spec.stateless() || spec.redeployNonce != null))) {
      throw new Violation(
          Promise.KEEPS_WHAT_IS_NEEDED,
          snapshot.name()
              + " is given up, although it is "
              + (needed ? "the job's state" : "someone's"));
    }
  }

  /** Whatever is needed and whole before a deletion is whole after it. */
  void deletes(Runnable deletion) {
    Map<String, String> needed = new TreeMap<>();
    need(needed, Volumes.IMPORTED.path(), "not Baton's");
    world.snapshots.all().stream()
        .filter(each -> !each.deleted())
        .forEach(each -> need(needed, each.path(), "listed as " + each.name()));
    Set<String> disposed = disposedOf.stream().map(paths::get).collect(Collectors.toSet());
    boolean retention = world.user.askedSince(1, Spec::setsRetention);
    if (!retention) {
      Stream.concat(world.volumes.savepoints(), world.statePromises.givenUp.stream())
          .map(Saved::path)
          .filter(path -> !disposed.contains(path))
          .forEach(path -> need(needed, path, "a savepoint or given up, and no retention is set"));
    }
    // A release that never reached Flink may have given it up, as a spec asked.
    FlinkJob last = world.statePromises.last();
    Saved state = world.statePromises.state();
    if (state != null
        && !((retention || disposed.contains(state.path()))
            && world.promises.tried().count() > 1
            && world.user.askedSince(
                world.statePromises.generationOf(last),
                spec ->
                    spec.stateless()
                        || world.statePromises.redeploys(spec, last)
                        || world.earlier(last.attempt.number())))) {
      need(needed, state.path(), "the job's state");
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

  /** Whether no request and no deletion is outstanding. */
  boolean settled() {
    FlinkDeploymentStatus status = world.status();
    Retention retention = Objects.requireNonNullElse(status.retention(), Retention.NEW);
    boolean canSweep =
        status.current() != null
            && world.kubernetes.record(status.current().attempt().version().revision()) != null;
    return retention.sweep() == null
        && (retention.failure() == null || !canSweep)
        && status.snapshots().take() == null
        && status.snapshots().unlisted().isEmpty()
        && world.snapshots.all().stream().noneMatch(SnapshotView::pending);
  }

  /** At rest, no more is kept than the spec says, but for what it names and what the job needs. */
  void checkNothingExtraIsKept() {
    Spec spec = world.spec();
    FlinkJob last = world.statePromises.last();
    if (last == null
        || world.earlier(last.attempt.number())
        || last.newest == null
        || world.promises.tried().count() > 1
        || spec.scheduled
        || !world.kubernetes.hasRecord(last.program)) {
      return;
    }
    List<String> needed =
        Arrays.asList(spec.initialSavepointPath, last.newest.path(), last.restorePath);
    long listed =
        world.snapshots.all().stream()
            .filter(
                each ->
                    each.path() != null
                        && (each.occasion() != SnapshotTriggerType.MANUAL || each.deleted())
                        && !needed.contains(each.path()))
            .count();
    if (listed
        > Objects.requireNonNullElse(
            spec.keptSnapshots, spec.setsRetention() ? Integer.MAX_VALUE : 10)) {
      throw new Violation(Promise.BOUNDED, listed + " snapshots are kept");
    }
    // What may have been given up stays, unless the spec keeps that for a minute only.
    boolean keepsGivenUp =
        !Duration.ofMinutes(1).equals(spec.keptFor)
            && world.user.askedSince(
                1, each -> each.stateless() || each.redeployNonce != null || each.lenient());
    // Nobody looks for a lost job's first checkpoint before it resumes, so its way back stays.
    boolean mayGoBack = spec.suspended && !last.ended();
    for (FlinkJob job : world.flink.jobs) {
      String id = job.attempt.jobId();
      Saved left = world.volumes.folder(id).checkpoint;
      if (left != null
          && !keepsGivenUp
          && !mayGoBack
          && !world.earlier(job.attempt.number())
          && !job.equals(last)
          && left.visibleTo(last.program)
          && world.user.specs.stream().noneMatch(each -> each.claims)
          && Stream.concat(needed.stream(), world.snapshots.all().stream().map(SnapshotView::path))
              .noneMatch(path -> path != null && path.contains(id))) {
        throw new Violation(Promise.BOUNDED, left.path() + " is never deleted");
      }
    }
  }
}
