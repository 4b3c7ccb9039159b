package dev.baton.operator.frozen;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Session;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides for a session cluster. It only says which cluster serves and when one may go. Each job
 * follows by the one path, and takes its own state along.
 */
final class SessionDecider {

  private static final int NAMES_SHOWN = 5;

  private final Pass pass;
  private final List<SessionRole.HostedJob> hostedJobs;
  private final SessionClusters session;

  private SessionDecider(Pass pass, List<SessionRole.HostedJob> hostedJobs) {
    this.pass = pass;
    this.hostedJobs = hostedJobs;
    this.session = new SessionClusters(pass, hostedJobs);
  }

  static Decision decide(Pass pass, List<SessionRole.HostedJob> hostedJobs) {
    SessionDecider decider = new SessionDecider(pass, hostedJobs);
    decider.session.follow();
    Instant deletedAt = pass.intent.deletedAt();
    return deletedAt == null ? decider.maintain() : decider.tearDown(deletedAt);
  }

  private Decision maintain() {
    if (session.open.stream().anyMatch(this::unheardOf) && session.open.equals(before().open())) {
      return Conclusion.undecided(pass);
    }
    Version wanted = wanted();
    growInPlace(wanted);
    OpenCluster match =
        session.open.stream()
            .filter(cluster -> cluster.version().equals(wanted))
            .findFirst()
            .orElse(null);
    if (session.next != null && (match != null || !session.next.version().equals(wanted))) {
      session.next = null;
    }
    Report step = null;
    if (match != null) {
      session.serving = match.number();
      pass.upgradeFailure = null;
    } else if (wanted != null) {
      step = new SessionPreparation(pass, session).advance(wanted);
    }

    if (session.next != null && session.next.recreate()) {
      session.serving = null;
    } else if (session.serving == null && !session.open.isEmpty()) {
      session.serving = session.open.get(0).number();
    }
    session.closeVacated();
    session.settle();
    LostNodes.force(pass);
    return Conclusion.of(
        pass,
        Conclusion.withTrouble(pass, step != null ? step : standing(wanted)),
        Children.MAINTAIN);
  }

  private Session before() {
    return Objects.requireNonNullElse(pass.before.session(), Session.NEW);
  }

  /**
   * A JobManager may miss a few polls without consequence, as may an operator that has just
   * started.
   */
  private boolean unheardOf(OpenCluster cluster) {
    FlinkView flink = pass.seen.cluster(cluster.number()).flink();
    return flink == null
        || (flink instanceof FlinkView.Silent silent
            && !pass.elapsed(silent.since(), Patience.BLIP));
  }

  /** The spec's version, unless the jobs are down and it has failed to come up. */
  private @Nullable Version wanted() {
    Version spec = pass.intent.spec();
    Version served = session.served;
    Version asked = spec == null || served == null ? spec : Goals.inheritingNonces(spec, served);
    RetryState failure = pass.upgradeFailure;
    if (asked != null && failure == null) {
      return asked;
    }
    Instant retryAt = failure == null ? null : failure.retryAt();
    if (session.open.isEmpty()
        && served != null
        && pass.seen.revisions().containsKey(served.revision())) {
      boolean repairing =
          session.next != null
              && session.next.version().equals(served)
              && session.next.obstacle() == null;
      boolean otherIsDue =
          retryAt != null
              && pass.reached(retryAt)
              && !repairing
              && (Goals.keepsFailing(pass) || session.next != null);
      return otherIsDue ? asked : served;
    }
    return retryAt == null ? null : asked;
  }

  /** More TaskManagers disturb no job. Fewer take a move, which checks that every job fits. */
  private void growInPlace(@Nullable Version wanted) {
    OpenCluster serving = session.servingCluster();
    RevisionView revision = wanted == null ? null : pass.seen.revisions().get(wanted.revision());
    Cluster cluster = serving == null ? null : Clusters.find(pass, serving.number());
    if (wanted != null
        && serving != null
        && revision != null
        && cluster != null
        && serving.version().equals(session.served)
        && Objects.equals(wanted.restartNonce(), serving.version().restartNonce())
        && revision.changedFields().equals(List.of("spec.taskManager.replicas"))
        && (revision.onDemand()
            || revision.taskManagers() >= Objects.requireNonNullElse(cluster.taskManagers(), 1))) {
      session.open.set(
          session.open.indexOf(serving),
          new OpenCluster(serving.number(), wanted, serving.jobManagerProcess(), serving.since()));
      session.served = wanted;
      pass.tell(
          "Rescaled",
          "Cluster " + serving.number() + " follows spec.taskManager.replicas in place.");
    }
  }

  /** How the open clusters stand. */
  private Report standing(@Nullable Version wanted) {
    List<SessionRole.HostedJob> lingering = session.lingering();
    SessionRole.HostedJob stuck =
        lingering.stream().filter(job -> job.stuck() != null).findFirst().orElse(null);
    if (stuck != null) {
      return Report.of(
          Phase.MOVING,
          Reason.JOBS_NOT_MOVED,
          "The old cluster stays for "
              + names(lingering)
              + ". "
              + stuck.name()
              + " says: "
              + stuck.stuck()
              + " Mend or suspend that job, or change this spec.");
    }
    OpenCluster serving = session.servingCluster();
    if (lingering.isEmpty()
        && session.open.stream()
            .anyMatch(
                cluster -> !cluster.equals(serving) && session.keptForUnmanagedJobs(cluster))) {
      return keptForUnmanagedJobs(serving);
    }
    if (!lingering.isEmpty() || session.open.size() > (serving == null ? 0 : 1)) {
      return Report.of(
          Phase.MOVING,
          Reason.MOVING_JOBS,
          lingering.isEmpty()
              ? "The jobs have left the old cluster."
              : "Waiting for "
                  + names(lingering)
                  + " to leave the old cluster. A batch job finishes first.");
    }
    if (serving == null || (wanted != null && !wanted.equals(serving.version()))) {
      return Clusters.waitingForPods(pass, Phase.PREPARING, Reason.PREPARING);
    }
    ClusterView view = pass.seen.cluster(serving.number());
    if (view.flink() instanceof FlinkView.Silent) {
      return RunReport.unreachable(pass, serving.number(), Phase.RUNNING);
    }
    if (view.problem() != null) {
      StartProblem obstacle = CandidateWatch.obstacle(pass, view.problem());
      return Report.of(Phase.RUNNING, Reason.of(obstacle.reason()), obstacle.message());
    }
    return Report.of(
        Phase.RUNNING, Reason.RUNNING, "Session cluster " + serving.number() + " is running.");
  }

  /**
   * A job that has just left may be counted for a moment longer, so this does not stall at once.
   */
  private Report keptForUnmanagedJobs(@Nullable OpenCluster serving) {
    Instant since =
        serving != null
            ? serving.since()
            : session.next != null ? session.next.waitingSince() : pass.now;
    return Report.of(
        Phase.MOVING,
        pass.elapsed(since, Patience.START) ? Reason.JOBS_NOT_MOVED : Reason.MOVING_JOBS,
        "The old cluster stays for jobs that no FlinkSessionJob stands for. Stop them in Flink or, to end them with it, set "
            + OptionKeys.BLOCK_ON_UNMANAGED_JOBS
            + " to false.");
  }

  /** The jobs stop with their state first, for as long as a savepoint may take. */
  private Decision tearDown(Instant deletedAt) {
    session.next = null;
    Policy.Deletion policy = pass.policy.deletion();
    String waitsFor = null;
    if (policy.blockOnSessionJobs() && !hostedJobs.isEmpty() && !session.open.isEmpty()) {
      waitsFor =
          names(hostedJobs) + " to be deleted, as " + OptionKeys.BLOCK_ON_SESSION_JOBS + " asks";
    } else {
      session.serving = null;
      if (!session.lingering().isEmpty()
          && !pass.elapsed(deletedAt, pass.policy.checkpointTimeout().plus(Patience.REQUEST))) {
        waitsFor = names(session.lingering()) + " to stop";
      } else if (policy.blockOnUnmanagedJobs()
          && session.open.stream()
              .anyMatch(cluster -> unheardOf(cluster) || session.keptForUnmanagedJobs(cluster))) {
        waitsFor =
            "the jobs that were submitted by hand to end. To end them with the cluster, set "
                + OptionKeys.BLOCK_ON_UNMANAGED_JOBS
                + " to false";
      }
    }
    if (waitsFor == null) {
      session.open.clear();
    }
    session.settle();
    return waitsFor == null
        ? Teardown.decide(pass, deletedAt)
        : Conclusion.of(
            pass,
            Report.of(Phase.DELETING, Reason.DELETING, "Waiting for " + waitsFor + "."),
            Children.WIND_DOWN);
  }

  private static String names(List<SessionRole.HostedJob> jobs) {
    return "FlinkSessionJob "
        + jobs.stream()
            .map(SessionRole.HostedJob::name)
            .sorted()
            .limit(NAMES_SHOWN)
            .collect(Collectors.joining(", "))
        + (jobs.size() > NAMES_SHOWN ? " and " + (jobs.size() - NAMES_SHOWN) + " more" : "");
  }
}
