package dev.baton.operator.frozen;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.SubmitterState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Step 2: waits for the candidate's cluster and submitter, and warms them. */
final class Preparation {
  private Preparation() {}

  /** Decides whether the new cluster starts beside the old one or after it. */
  static Candidate chooseStrategy(Pass pass, Candidate candidate) {
    if (!strategyIsOpen(pass, candidate)) {
      return candidate;
    }
    boolean recreate =
        switch (pass.policy.strategy()) {
          case HANDOVER -> false;
          case RECREATE -> true;
          case AUTO -> candidate.recreate() || keptOutByOldPods(pass, candidate);
        };
    if (recreate == candidate.recreate()) {
      return candidate;
    }
    if (recreate) {
      pass.tell(
          "Recreating",
          "Cluster "
              + candidate.attempt().cluster()
              + " will start once the old one has gone, so the job pauses for as long as that takes.");
    }
    return candidate.withRecreate(recreate).withObstacle(null).withWaitingSince(pass.now);
  }

  /** Whether the old pods keep the candidate out, and Auto removes them once it has waited. */
  static boolean willRecreate(Pass pass, Candidate candidate) {
    PodProblem problem = pass.cluster(candidate.attempt()).problem();
    return pass.policy.strategy() == UpgradeStrategy.AUTO
        && strategyIsOpen(pass, candidate)
        && problem != null
        && problem.oldPodsInTheWay();
  }

  private static boolean strategyIsOpen(Pass pass, Candidate candidate) {
    boolean ownCluster = candidate.attempt().cluster() == candidate.attempt().number();
    return pass.live() != null
        && ownCluster
        && !Berths.hosted(pass)
        && candidate.checkedAt() == null;
  }

  private static boolean keptOutByOldPods(Pass pass, Candidate candidate) {
    StartProblem obstacle = candidate.obstacle();
    return willRecreate(pass, candidate)
        && obstacle != null
        && pass.elapsed(obstacle.since(), pass.policy.waitForRoom());
  }

  /** What the old job must not be stopped without; null if nothing is missing. */
  static @Nullable Report unready(Pass pass, Candidate candidate, SubmitterState gate) {
    if (candidate.recreate()) {
      return candidate.obstacle() == null ? null : waiting(pass, candidate, "the submitter");
    }
    if (readyJobManager(pass, candidate) == null || candidate.obstacle() != null) {
      return waitingForCluster(pass, candidate);
    }
    return unwarmed(pass, candidate, gate);
  }

  /** Asks for the warm-up of a cluster that is complete; null once it is done. */
  static @Nullable Report unwarmed(Pass pass, Candidate candidate, SubmitterState gate) {
    if (gate.warmUp() == SubmitterState.WarmUp.DONE) {
      return null;
    }
    if (gate.warmUp() == SubmitterState.WarmUp.NONE) {
      int slots =
          Berths.hosted(pass)
                  && pass.cluster(candidate.attempt()).flink() instanceof FlinkView.Overview host
              ? Berths.slotsToWarm(pass, candidate, host)
              : Sizing.slots(pass, candidate);
      pass.act(new Action.WarmUp(candidate.attempt().number(), slots));
    }
    return waiting(pass, candidate, "the TaskManagers to warm up");
  }

  /** The JobManager's process, once all TaskManagers have registered with it. */
  static @Nullable String readyJobManager(Pass pass, Candidate candidate) {
    ClusterView cluster = pass.cluster(candidate.attempt());
    boolean registered =
        cluster.flink() instanceof FlinkView.Overview idle
            && (Berths.hosted(pass)
                ? Berths.hasRoom(pass, candidate, idle, leastSlots(pass, candidate))
                : idle.slots() >= Sizing.slots(pass, candidate));
    if (!registered || Clusters.reserved(pass, candidate)) {
      return null;
    }
    return cluster.jobManagerProcess();
  }

  static Report waitingForCluster(Pass pass, Candidate candidate) {
    FlinkView flink = pass.cluster(candidate.attempt()).flink();
    if (Berths.hosted(pass) && flink instanceof FlinkView.Overview) {
      return waiting(
          pass,
          candidate,
          "the session to have " + leastSlots(pass, candidate) + " free slots for the job");
    }
    return waiting(
        pass, candidate, "the JobManager" + silence(pass, flink) + " and its TaskManagers");
  }

  /**
   * A JobManager that is starting refuses connections too, so the error is told only if it lasts.
   */
  static String silence(Pass pass, @Nullable FlinkView flink) {
    return flink instanceof FlinkView.Silent silent
            && pass.elapsed(silent.since(), Patience.REQUEST)
        ? " (" + silent.error() + ")"
        : "";
  }

  private static int leastSlots(Pass pass, Candidate candidate) {
    SubmitterState gate = pass.seen.submitter(candidate.attempt().number()).state();
    return gate == null || gate.graph() == null ? 1 : gate.graph().slots();
  }

  /** Says what the candidate waits for, and gives up on one that takes too long without a cause. */
  static Report waiting(Pass pass, Candidate candidate, String what) {
    StartProblem obstacle = candidate.obstacle();
    if (obstacle != null) {
      return blocked(pass, candidate, obstacle);
    }
    Duration limit = Patience.longer(pass.policy.readinessTimeout(), Patience.START);
    String waited =
        Berths.hosted(pass) ? what : what + " in cluster " + candidate.attempt().cluster();
    if (pass.elapsed(candidate.waitingSince(), limit)) {
      return CandidateWatch.notComingUp(
          pass, candidate, Reason.NOT_READY_IN_TIME, tooLong(limit, waited));
    }
    return Report.of(Phase.PREPARING, Reason.PREPARING, "Waiting for " + waited + ".");
  }

  private static Report blocked(Pass pass, Candidate candidate, StartProblem obstacle) {
    Report report = Report.of(Phase.PREPARING, Reason.of(obstacle.reason()), obstacle.message());
    if (!CandidateWatch.lacksRoom(obstacle)) {
      return report;
    }
    if (!pass.elapsed(obstacle.since(), pass.policy.waitForRoom())) {
      return Report.of(Phase.PREPARING, Reason.WAITING_FOR_ROOM, obstacle.message());
    }
    if (pass.live() == null || Berths.hosted(pass)) {
      return report;
    }
    return report.and(
        candidate.recreate()
            ? "Even a recreation needs room for the submitter, which checks the new version before the job is stopped."
            : "If the new pods fit once the old ones are gone, set spec.upgrade.strategy to Recreate.");
  }

  static String tooLong(Duration limit, String waited) {
    return "Baton waited "
        + limit.toSeconds()
        + " s for "
        + waited
        + ". If that is too short, raise kubernetes.operator.deployment.readiness.timeout.";
  }
}
