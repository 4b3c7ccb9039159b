package dev.baton.operator.simulation;

import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import dev.baton.operator.simulation.Violation.Promise;
import dev.baton.operator.simulation.Volumes.Saved;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * P1, and the half of P2 that is about running a job again. It knows only the specs that the user
 * wrote, the jobs that Flink was wrongAction, and what they wrote to storage.
 */
final class StatePromises {
  private final World world;

  /**
   * The newest snapshot of any resource of this name; null if there is none, or its job has
   * finished.
   */
  private Saved newest;

  /** The job that wrote it or finished; null before any has. */
  private FlinkJob writer;

  /** The generation that each job was released under. */
  private final Map<FlinkJob, Long> generations = new LinkedHashMap<>();

  /** The generations with which the resource was created. */
  private final List<Long> creations = new ArrayList<>();

  private FlinkJob last;

  /** The snapshots that held the job's state when a spec dropped it, wholly or in part. */
  final Set<Saved> givenUp = new LinkedHashSet<>();

  StatePromises(World world) {
    this.world = world;
  }

  Saved newest() {
    return newest;
  }

  /** The last job that a resource of this name has submitted; null if none has. */
  FlinkJob last() {
    return last;
  }

  long generationOf(FlinkJob job) {
    return generations.get(job);
  }

  /** What the last job would go on from; null if nothing. */
  Saved state() {
    if (last == null || last.reachedEndOfInput) {
      return null;
    }
    return last.newest != null
        ? last.newest
        : last.restorePath == null ? null : world.volumes.whole(last.restorePath);
  }

  void createdAgain(long generation) {
    creations.add(generation);
  }

  /** With a null snapshot: the job has finished. */
  void snapshotCompleted(FlinkJob job, Saved snapshot) {
    if (generations.containsKey(job)) {
      newest = snapshot;
      writer = job;
    }
  }

  void submitted(FlinkJob job, long generation) {
    checkItWasAskedFor(job);
    String path = job.restorePath;
    boolean dropsStateForARescale =
        job.attempt.purpose() == Purpose.RESCALE && path == null && state() != null;
    if (!mayStartFrom(path) || dropsStateForARescale) {
      throw new Violation(
          Promise.NO_LOST_STATE, job + " starts from " + path + ", but the newest is " + newest);
    }
    Saved source = path == null ? null : world.volumes.read(path, job.program);
    boolean partly = source != null && source.schema() != job.program.schema();
    if (partly && !world.user.askedSince(1, Spec::lenient)) {
      throw new Violation(Promise.NO_LOST_STATE, job + " drops part of " + path + " unasked");
    }
    Saved state = state();
    if (state != null && (partly || !state.equals(source))) {
      givenUp.add(state);
    } else if (state != null
        && state.savepoint()
        && state.path().startsWith(Volumes.SAVEPOINTS + "/savepoint-")) {
      world.reached.add(Situation.RESTORED_FROM_REQUESTED_SAVEPOINT);
    }
    if (state != null && state.equals(source) && world.earlier(last.attempt.number())) {
      world.reached.add(Situation.CREATED_AGAIN_WITH_ITS_STATE);
    }
    generations.put(job, generation);
    last = job;
  }

  private void checkItWasAskedFor(FlinkJob job) {
    if (writer != null
        && writer.reachedEndOfInput
        && !world.user.askedSince(
            generationOf(writer),
            spec ->
                !spec.program.code().equals(writer.program.code())
                    || restarts(spec, writer)
                    || redeploys(spec, writer)
                    || passesOver(spec, writer))) {
      throw new Violation(Promise.ONE_RUN, writer + " finished, and " + job + " runs it again");
    }
    if (last != null
        && last.program.kind() == Program.Kind.BATCH
        && job.program.kind() == Program.Kind.BATCH
        && !world.earlier(last.attempt.number())
        && !world.user.askedSince(
            generationOf(last),
            spec ->
                !spec.program.revision().equals(last.program.revision())
                    || restarts(spec, last)
                    || redeploys(spec, last)
                    || spec.suspended)
        && !world.user.inForceSince(
            generationOf(last), spec -> spec.restartPolicy == RestartPolicy.ON_FAILURE)) {
      throw new Violation(Promise.ONE_RUN, job + " repeats the output of the batch " + last);
    }
  }

  private boolean mayStartFrom(String path) {
    if (writer == null && world.apache != null) {
      return ApacheOperator.SAVEPOINT.path().equals(path)
          || world.user.askedSince(
              1,
              spec ->
                  path == null
                      ? spec.stateless()
                      : spec.redeployNonce != null && path.equals(spec.initialSavepointPath));
    }
    if (writer == null) {
      return world.user.askedSince(
          1,
          spec ->
              Objects.equals(path, spec.initialSavepointPath)
                  || (path == null && spec.stateless()));
    }
    return Objects.equals(path, newest == null ? null : newest.path())
        || world.user.askedSince(
            generationOf(writer),
            spec ->
                (path == null && spec.stateless())
                    || (Objects.equals(path, spec.initialSavepointPath)
                        && (redeploys(spec, writer)
                            || passesOver(spec, writer)
                            || (newest == null && createdAfter(writer, spec)))));
  }

  /**
   * Whether a later resource is told to start afresh, on other storage, or from a snapshot that is
   * new.
   */
  private boolean passesOver(Spec spec, FlinkJob job) {
    return createdAfter(job, spec)
        && (spec.startsAfresh()
            || spec.program.volume() != Program.Volume.USUAL
            || (spec.initialSavepointPath != null
                && generations.entrySet().stream()
                    .noneMatch(
                        each ->
                            each.getKey().attempt.number() <= job.attempt.number()
                                && spec.initialSavepointPath.equals(each.getKey().restorePath))));
  }

  private boolean createdAfter(FlinkJob job, Spec spec) {
    return creations.stream()
        .anyMatch(created -> created > generationOf(job) && created <= spec.generation);
  }

  private boolean restarts(Spec spec, FlinkJob job) {
    return isNew(spec.restartNonce, Version::restartNonce, job);
  }

  boolean redeploys(Spec spec, FlinkJob job) {
    return isNew(spec.redeployNonce, Version::savepointRedeployNonce, job);
  }

  /**
   * Whether no job up to that one has run under the nonce, since the last one that started afresh.
   */
  private boolean isNew(Long nonce, Function<Version, Long> field, FlinkJob job) {
    long afresh =
        creations.stream()
            .filter(
                created ->
                    created <= generationOf(job)
                        && world.user.askedSince(
                            created,
                            spec ->
                                spec.startsAfresh()
                                    || spec.program.volume() != Program.Volume.USUAL))
            .max(Long::compare)
            .orElse(0L);
    return nonce != null
        && generations.entrySet().stream()
            .noneMatch(
                each ->
                    each.getValue() >= afresh
                        && each.getKey().attempt.number() <= job.attempt.number()
                        && nonce.equals(field.apply(each.getKey().attempt.version())));
  }
}
