package dev.baton.operator.simulation;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.simulation.Violation.Promise;
import java.time.Duration;
import java.util.EnumSet;

/**
 * No more upgrades of healthy jobs are in flight than the operator's limit. That every upgrade gets
 * its turn follows from P3.
 */
final class TurnPromises {
  /** An upgrade that has been stalled for longer no longer counts. */
  private static final Duration STALLED_LIMIT = Duration.ofMinutes(5);

  private final World world;
  private boolean jobLookedHealthy;

  /** The incarnation whose upgrade needed a turn; -1 once that upgrade is over. */
  private int upgrading = -1;

  TurnPromises(World world) {
    this.world = world;
  }

  /** The change to a job that looks unhealthy needs no turn, since it may be the cure. */
  void decided(FlinkDeploymentStatus status, Observation seen) {
    Run run = status.current();
    jobLookedHealthy =
        run != null
            && run.end() == null
            && seen.cluster(run.attempt().cluster()).flink() instanceof FlinkView.KnownJob job
            && job.jobId().equals(run.attempt().jobId())
            && job.healthy();
  }

  void statusWritten(FlinkDeploymentStatus before, FlinkDeploymentStatus status) {
    int limit = world.operator.upgradeLimit;
    if (!inFlight(before) || !inFlight(status)) {
      upgrading = -1;
    }
    Candidate candidate = status.candidate();
    if (limit == 0
        || candidate == null
        || candidate.attempt().number() <= before.sequence()
        || !jobLookedHealthy
        || status.current().end() != null
        || !EnumSet.of(Purpose.UPGRADE, Purpose.REDEPLOY, Purpose.MOVE)
            .contains(candidate.attempt().purpose())) {
      return;
    }
    if ("WaitingForTurn".equals(before.reason())) {
      world.reached.add(Situation.TURN_CAME);
    }
    upgrading = world.incarnation;
    long turns =
        world.operator.worlds.stream().filter(each -> each.turnPromises.holdsTurn()).count();
    if (turns > limit) {
      throw new Violation(
          Promise.UPGRADE_LIMIT, turns + " upgrades are in flight, and the limit is " + limit);
    }
  }

  boolean holdsTurn() {
    return upgrading == world.incarnation
        && world.kubernetes.resource().deletedAt() == null
        && inFlight(world.status());
  }

  private boolean inFlight(FlinkDeploymentStatus status) {
    return status.clusters().size() > 1
        && !"AwaitingPromotion".equals(status.reason())
        && status
            .condition(StatusCondition.STALLED)
            .filter(
                stalled ->
                    world.time.instant().isAfter(stalled.lastTransitionTime().plus(STALLED_LIMIT)))
            .isEmpty();
  }
}
