package dev.baton.operator.simulation;

import dev.baton.api.config.Policy;
import dev.baton.api.config.Schedule;
import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Version;
import dev.baton.operator.simulation.Program.Volume;
import java.time.Duration;
import java.util.Optional;

/** One generation of the spec. It is edited as a copy, and never once it is applied. */
final class Spec {
  static final Duration CHECKPOINT_TIMEOUT = Duration.ofMinutes(2);
  static final Duration FENCE_TIMEOUT = Duration.ofSeconds(230);

  private static final Optional<Schedule> SCHEDULE = Schedule.parse("4 min");

  long generation = 1;
  Program program;
  boolean malformed;
  UpgradeMode mode = UpgradeMode.SAVEPOINT;
  boolean suspended;
  String initialSavepointPath;
  boolean allowNonRestoredState;
  Long restartNonce;
  Long redeployNonce;
  RestartPolicy restartPolicy = RestartPolicy.ON_FAILURE;
  LostNodePolicy lostNodePolicy = LostNodePolicy.REPLACE;
  UpgradeStrategy strategy = UpgradeStrategy.AUTO;
  boolean rollback = true;
  boolean savepointOnDeletion;

  /** If set, the spec names this FlinkStateSnapshot in place of its path. */
  String initialSnapshotName;

  Long savepointNonce;
  boolean scheduled;
  int keptSnapshots = 10;
  Duration keptFor = Duration.ofDays(1);
  boolean claims;

  Spec next() {
    Spec next = new Spec();
    next.generation = generation + 1;
    next.program = program;
    next.mode = mode;
    next.suspended = suspended;
    next.initialSavepointPath = initialSavepointPath;
    next.allowNonRestoredState = allowNonRestoredState;
    next.restartNonce = restartNonce;
    next.redeployNonce = redeployNonce;
    next.restartPolicy = restartPolicy;
    next.lostNodePolicy = lostNodePolicy;
    next.strategy = strategy;
    next.rollback = rollback;
    next.savepointOnDeletion = savepointOnDeletion;
    next.initialSnapshotName = initialSnapshotName;
    next.savepointNonce = savepointNonce;
    next.scheduled = scheduled;
    next.keptSnapshots = keptSnapshots;
    next.keptFor = keptFor;
    next.claims = claims;
    return next;
  }

  boolean valid() {
    return !malformed && (stateless() || program.volume() != Volume.NONE);
  }

  boolean stateless() {
    return mode == UpgradeMode.STATELESS;
  }

  Version version() {
    return new Version(program.revision(), restartNonce, redeployNonce);
  }

  /** Whether a job of that version is what this spec asks for. Removing a nonce asks nothing. */
  boolean metBy(Version version) {
    return program.revision().equals(version.revision())
        && (restartNonce == null || restartNonce.equals(version.restartNonce()))
        && !redeploys(version);
  }

  boolean redeploys(Version version) {
    return redeployNonce != null && !redeployNonce.equals(version.savepointRedeployNonce());
  }

  Policy policy() {
    return policy(savepointNonce);
  }

  Policy policy(Long savepointNonce) {
    return new Policy(
        mode,
        suspended,
        initialSnapshotName == null ? initialSavepointPath : null,
        allowNonRestoredState,
        restartPolicy,
        lostNodePolicy,
        strategy,
        Duration.ofMinutes(2),
        rollback,
        Duration.ofMinutes(5),
        savepointOnDeletion,
        false,
        CHECKPOINT_TIMEOUT,
        FENCE_TIMEOUT,
        Policy.Cleanup.DEFAULT,
        Policy.Health.DEFAULT,
        Policy.Upgrading.DEFAULT,
        Policy.Deletion.DEFAULT,
        new Policy.Restoring(initialSnapshotName, false, Optional.empty()),
        new SnapshotPolicy(
            new SnapshotPolicy.Series(
                savepointNonce, scheduled ? SCHEDULE : Optional.empty(), Duration.ofMinutes(1)),
            SnapshotPolicy.DEFAULT.checkpoints(),
            true,
            false,
            new SnapshotPolicy.History(true, keptSnapshots, keptFor, Optional.empty())));
  }

  @Override
  public String toString() {
    return "generation %d: %s %s %s%s%s%s%s%s%s%s%s%s%s"
        .formatted(
            generation,
            program,
            mode,
            strategy,
            valid() ? "" : " INVALID",
            suspended ? " suspended" : "",
            initialSavepointPath == null ? "" : " from=" + initialSavepointPath,
            allowNonRestoredState ? " allowNonRestoredState" : "",
            restartNonce == null ? "" : " restartNonce=" + restartNonce,
            redeployNonce == null ? "" : " redeployNonce=" + redeployNonce,
            restartPolicy == RestartPolicy.NEVER ? " restartPolicy=Never" : "",
            lostNodePolicy == LostNodePolicy.WAIT ? " lostNodePolicy=Wait" : "",
            (rollback ? "" : " noRollback")
                + (claims ? " claims" : "")
                + (scheduled ? " scheduled" : "")
                + " keeps="
                + keptSnapshots
                + "/"
                + keptFor
                + (initialSnapshotName == null ? "" : " by name"),
            savepointOnDeletion ? " savepointOnDeletion" : "");
  }
}
