package dev.baton.e2e.soak;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** Follows one change of the spec until the job is at rest again, and strikes on the way. */
final class Play {
  /** The whole handover takes less than a second. */
  private static final Duration AIMING = Duration.ofMillis(40);

  private final DeployedJob job;
  private final Tally tally;
  private final Round round;
  private String reported = "";
  private Optional<Step> reached = Optional.empty();
  private Instant reachedAt = Instant.now();
  private boolean struck;

  Play(DeployedJob job, Round round, Tally tally) {
    this.round = round;
    this.job = job;
    this.tally = tally;
  }

  /** Returns whether it hit. It misses if the victim is gone by the time the kill is due. */
  boolean strike(Kill kill, String oldCluster) {
    Awaitility.await("the moment for " + kill)
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollInterval(AIMING)
        .atMost(Await.PATIENCE)
        .until(() -> isOver(kill, oldCluster));
    return struck;
  }

  private boolean isOver(Kill kill, String oldCluster) {
    Status status = look();
    if (!status.isCurrent()) {
      return false;
    }
    Optional<Step> now = isAtRest(status) ? Optional.of(Step.DONE) : Step.underWay(status.phase());
    if (now.isEmpty()) {
      return false;
    }
    if (!now.equals(reached)) {
      reached = now;
      reachedAt = Instant.now();
    }
    Step step = now.get();
    if (!kill.isDue(step, Duration.between(reachedAt, Instant.now()))) {
      return false;
    }
    Optional<Pod> pod = kill.victim().find(job, oldCluster);
    struck = pod.isPresent() && kill.strike(pod.get());
    if (struck) {
      tally.killed(kill, step);
      tally.say(
          "  %s of the %s, %s, in phase %s"
              .formatted(kill.means(), kill.victim(), pod.get(), status.phase()));
      // A deleted pod works on until its grace period ends, and the job must not seem well for
      // that.
      Await.until(
          pod.get() + " is hit", () -> kill.means() == Kill.Means.SIGKILL || isGone(pod.get()));
    } else if (step == Step.DONE) {
      tally.say("  the " + kill.victim() + " was gone before it could be killed");
    }
    return struck || step == Step.DONE;
  }

  private boolean isGone(Pod pod) {
    look();
    return job.pods().stream().noneMatch(other -> other.uid().equals(pod.uid()));
  }

  /** Any trouble on the way is allowed, but Baton must get out of it by itself. */
  Status awaitRest() {
    return Await.present("the job is at rest", () -> Optional.of(look()).filter(this::isAtRest));
  }

  /** Status may not know of a kill yet, so only checkpoints that began after it show health. */
  Status awaitRestAfterKill() {
    Map<String, Long> firstSeen = new HashMap<>();
    Predicate<String> checkpoints =
        jobId ->
            job.newestCheckpoint(jobId)
                > firstSeen.computeIfAbsent(jobId, job::newestCheckpoint) + 1;
    return Await.present(
        "the job is at rest, and has taken two more checkpoints",
        () -> Optional.of(look()).filter(now -> isAtRest(now) && checkpoints.test(now.jobId())));
  }

  private Status look() {
    Status status = job.status();
    tally.note(status);
    String reason = status.reason();
    boolean usual = reason.isEmpty() || reason.equals(status.phase());
    if (status.isCurrent() && !usual && !reason.equals(reported)) {
      reported = reason;
      tally.say("  " + status);
    }
    return status;
  }

  private boolean isAtRest(Status status) {
    return status.isCurrent()
        && round.mayEndAs(status.reason())
        && status.json().at("/jobStatus/state").asText().equals("RUNNING")
        && (status.reason().equals("StateIncompatible") || status.phase().equals("Running"))
        && !status.json().has("candidate");
  }
}
