package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Setback;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.decide.Action;
import dev.baton.operator.decide.Decision;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.simulation.Violation.Promise;
import dev.baton.operator.simulation.Volumes.Saved;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** The safety promises, judged by what really happened and by what the user really asked for. */
final class Promises {
  /** More attempts than this in five undisturbed minutes are no back-off. */
  private static final int MOST_ATTEMPTS = 20;

  /** Reasons that no edit of the spec can cause. */
  private static final Set<String> ACCIDENTS =
      Set.of(
          "JobLost",
          "JobCancelled",
          "SubmitterLost",
          "NodeLost",
          "JobManagerUnreachable",
          "SubmitterUnreachable");

  private final World world;

  /** The resource's newest snapshot; null if it has none, or its job has finished. */
  private Saved newest;

  /** The job that wrote it or finished; null before any has. */
  private FlinkJob author;

  private long authorGeneration = 1;
  private boolean searchFailedSince;

  /** The generation that each job was released under. */
  private final Map<FlinkJob, Long> generations = new HashMap<>();

  /** What main() has built since the last submission, each with the newest state at that time. */
  private final List<Built> built = new ArrayList<>();

  private record Built(Program program, Saved newest) {}

  private final Set<Integer> storageFailedFor = new HashSet<>();

  /**
   * Session jobs that have lost their place, or that were taken for lost and so must be cancelled.
   */
  private final Set<Integer> givenUp = new HashSet<>();

  private final Set<Integer> released = new HashSet<>();
  private final Deque<Long> recentAttempts = new ArrayDeque<>();

  Promises(World world) {
    this.world = world;
  }

  Saved newest() {
    return newest;
  }

  void snapshotCompleted(FlinkJob job, Saved snapshot) {
    if (job.attempt.cluster() != Kubernetes.PREDECESSOR) {
      newest = snapshot;
      author = job;
      authorGeneration = generations.get(job);
      searchFailedSince = false;
    }
  }

  void finished(FlinkJob job) {
    snapshotCompleted(job, null);
  }

  void storageFailed(Attempt attempt) {
    storageFailedFor.add(attempt.number());
    searchFailedSince = true;
  }

  void built(Program program) {
    built.add(new Built(program, newest));
  }

  /** P1, and the half of P2 that is about finished jobs. */
  void submitted(FlinkJob job, Action.Release release, long generation) {
    generations.put(job, generation);
    Run run = world.status().current();
    if (run != null && run.end() != null) {
      world.reached.add(Situation.SUBMITTED_AFTER_BEING_GIVEN_UP);
    }
    if (author != null && author.reachedEndOfInput && !askedToRunAgain()) {
      throw new Violation(Promise.ONE_RUN, author + " finished, and " + job + " runs it again");
    }
    String path = release.restorePath();
    // A stateless spec lets the newest state go, and a rollback returns to the last good version's.
    boolean statelessRollback =
        job.attempt.purpose() == Purpose.ROLLBACK
            && askedSince(authorGeneration + 1, Spec::stateless);
    if (!mayStartFrom(path) && !hiddenFromUnrecordedRun(path) && !statelessRollback) {
      throw new Violation(
          Promise.NO_LOST_STATE, job + " starts from " + path + ", but the newest is " + newest);
    }
    Saved source = path == null ? null : world.volumes.read(path, job.program);
    if (source != null
        && source.schema() != job.program.schema()
        && !askedSince(1, spec -> spec.allowNonRestoredState)) {
      throw new Violation(Promise.NO_LOST_STATE, job + " drops part of " + path + " unasked");
    }
  }

  private boolean mayStartFrom(String path) {
    if (author == null) {
      return askedSince(1, spec -> Objects.equals(path, spec.initialSavepointPath))
          || (path == null && askedSince(1, Spec::stateless));
    }
    return Objects.equals(path, newest == null ? null : newest.path())
        || askedSince(
            authorGeneration,
            spec ->
                (path == null && spec.stateless())
                    || (spec.redeploys(author.attempt.version())
                        && Objects.equals(path, spec.initialSavepointPath)));
  }

  /** A job without a state directory leaves no attempt record by which to tell other storage. */
  private boolean hiddenFromUnrecordedRun(String path) {
    return newest != null
        && author.program.volume() == Program.Volume.NONE
        && Objects.equals(path, author.restorePath)
        && askedSince(authorGeneration, spec -> !newest.visibleTo(spec.program));
  }

  private boolean askedToRunAgain() {
    // A stateless job does not wait for an archive that cannot be read, nor consult it to resume.
    boolean unknowable =
        askedSince(authorGeneration, Spec::stateless)
            && (searchFailedSince || askedSince(authorGeneration, spec -> spec.suspended));
    return unknowable
        || askedSince(authorGeneration, spec -> !spec.metBy(author.attempt.version()));
  }

  private boolean askedSince(long generation, Predicate<Spec> wish) {
    for (Spec spec : world.user.specs) {
      if (spec.generation >= generation && spec.valid() && wish.test(spec)) {
        return true;
      }
    }
    return false;
  }

  /** P2. */
  void startsProcessing(FlinkJob job) {
    for (FlinkJob other : world.flink.jobs) {
      if (other != job && other.processing()) {
        throw new Violation(Promise.ONE_RUN, job + " starts while " + other + " still runs");
      }
    }
  }

  /** P4: a stop takes a wish to have no job, or a successor that is known to be able to start. */
  void operatorStops(FlinkJob job) {
    long since = generations.get(job);
    if (job.running()
        && !givenUp.contains(job.attempt.number())
        && world.kubernetes.resource().deletedAt() == null
        && !askedSince(since, spec -> spec.suspended)
        && built.stream().noneMatch(successor -> canFollow(successor, job, since))) {
      throw new Violation(
          Promise.BAD_CHANGE_COSTS_NOTHING, job + " is stopped, with only " + built + " to follow");
    }
  }

  private boolean canFollow(Built successor, FlinkJob job, long since) {
    Program program = successor.program();
    Saved state = successor.newest();
    // A recreation, which Auto chooses only for lack of room, gives up knowing that pods start.
    boolean recreates = askedSince(since, spec -> spec.strategy == UpgradeStrategy.RECREATE);
    boolean starts =
        switch (program.flaw()) {
          case TOO_FEW_SLOTS -> false;
          case TOO_BIG -> recreates;
          case JOB_MANAGER_CRASHES -> recreates || world.kubernetes.limit != Kubernetes.Limit.NONE;
          default -> true;
        };
    // A job that has no snapshot of its own to show can only be checked by what it started from.
    boolean restores =
        state == null
            || !state.path().contains(job.attempt.jobId())
            || askedSince(since, spec -> spec.stateless() || spec.redeploys(job.attempt.version()))
            || (state.visibleTo(program)
                && (state.schema() == program.schema()
                    || askedSince(1, spec -> spec.allowNonRestoredState)));
    return starts && restores;
  }

  /** P5: status comes first, and retries back off. */
  void creating(Workload workload) {
    FlinkDeploymentStatus status = world.status();
    Candidate candidate = status.candidate();
    if (!records(status, workload.cluster)
        || (workload.attempt != null
            && (candidate == null || !candidate.attempt().equals(workload.attempt)))) {
      throw new Violation(Promise.BOUNDED, workload.name + " is created, but is not in status");
    }
    if (workload.attempt != null) {
      long now = world.time.now();
      long from = Math.max(now - 5 * MINUTE, world.faults.calmSince());
      recentAttempts.add(now);
      recentAttempts.removeIf(at -> at < from);
      if (recentAttempts.size() > MOST_ATTEMPTS) {
        throw new Violation(Promise.BOUNDED, "attempts follow each other without back-off");
      }
    }
  }

  static boolean records(FlinkDeploymentStatus status, int number) {
    List<Cluster> clusters = status.clusters();
    for (int i = 0; i < clusters.size(); i++) {
      if (clusters.get(i).number() == number) {
        return true;
      }
    }
    return false;
  }

  /** P5, whenever the pods or the status have changed. */
  void checkPods() {
    int first = 0;
    int second = 0;
    int unreleased = 0;
    for (Pod pod : world.kubernetes.pods) {
      if (pod.cluster == Kubernetes.PREDECESSOR || SessionCluster.owns(pod.cluster)) {
        continue;
      }
      if (first == 0 || first == pod.cluster) {
        first = pod.cluster;
      } else if (second == 0 || second == pod.cluster) {
        second = pod.cluster;
      } else {
        throw new Violation(Promise.BOUNDED, "three clusters have pods: " + world.kubernetes.pods);
      }
      if (!records(world.status(), pod.cluster)) {
        throw new Violation(Promise.BOUNDED, "status has no record of " + pod);
      }
      int attempt = pod.owner.attemptNumber();
      if (attempt > 0 && attempt != unreleased && !released.contains(attempt)) {
        if (unreleased != 0) {
          throw new Violation(
              Promise.BOUNDED, "two unreleased submitters: " + world.kubernetes.pods);
        }
        unreleased = attempt;
      }
    }
  }

  /** P6. */
  void statusWritten(Spec spec, FlinkDeploymentStatus before, FlinkDeploymentStatus status) {
    Run run = status.current();
    if (run != null && released.add(run.attempt().number())) {
      built.clear();
    }
    if (run != null
        && status.tenancy() != null
        && (status.tenancy().host() == null || run.end() != null)) {
      givenUp.add(run.attempt().number());
    }
    checkPods();
    List<StatusCondition> conditions = status.conditions();
    if (conditions.size() != (status.ready() ? 1 : 2) || conditions.get(0).message().isBlank()) {
      throw new Violation(Promise.SAYS_WHY, "the conditions are " + conditions);
    }
    boolean inPlace =
        spec.valid()
            && (spec.suspended
                ? world.flink.jobs.stream().noneMatch(this::ownAndProcessing)
                : run != null && spec.metBy(run.attempt().version()));
    if (status.ready() && !inPlace) {
      throw new Violation(Promise.SAYS_WHY, "Ready is true, but this is not in place: " + spec);
    }
    if (world.faults.editsOnly && ACCIDENTS.contains(status.reason())) {
      throw new Violation(Promise.SAYS_WHY, "nothing has happened to cause " + status.reason());
    }
    if (blamesStorage(before.upgradeFailure(), status.upgradeFailure())
        || blamesStorage(before.recoveryFailure(), status.recoveryFailure())) {
      boolean borrowed = run != null && !run.storage().recorded();
      if (!borrowed && !storageFailedFor.contains(before.candidate().attempt().number())) {
        throw new Violation(Promise.SAYS_WHY, "storage is blamed, but has done nothing wrong");
      }
    }
  }

  private static boolean blamesStorage(Setback before, Setback after) {
    return after != null && !after.equals(before) && after.reason().equals("StorageUnreachable");
  }

  private boolean ownAndProcessing(FlinkJob job) {
    return job.processing() && job.attempt.cluster() != Kubernetes.PREDECESSOR;
  }

  /** With nothing new to see, the decision must stand until the time that it asked for. */
  void checkWakeUp(Intent intent, Observation seen, Instant now, Decision decision) {
    Instant later =
        decision.wakeAt() == null ? now.plus(Duration.ofDays(1)) : decision.wakeAt().minusMillis(1);
    FlinkDeploymentStatus status = decision.status();
    Decision then = world.bug.decide(intent, status, seen, later);
    if (later.isBefore(now)
        || !then.status().equals(status)
        || !then.actions().equals(decision.actions())
        || then.children() != decision.children()
        || !Decision.submitters(status, later).equals(Decision.submitters(status, now))) {
      throw new Violation(
          Promise.ASKS_FOR_ITS_WAKE_UPS,
          "it asked for %s, but by %s it would say %s and do %s"
              .formatted(
                  decision.wakeAt(), later, Chronicle.summary(then.status()), then.actions()));
    }
  }
}
