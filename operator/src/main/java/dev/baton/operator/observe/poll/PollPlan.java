package dev.baton.operator.observe.poll;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.Stop;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.observe.workload.Redaction;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out which JobManagers a status makes worth polling, about what, and how often. */
final class PollPlan {

  /** One JobManager's poll. */
  record Watch(JobManagerProbe.Question question, Pace pace) {}

  private final FlinkDeploymentStatus status;
  private final Policy policy;
  private final Revisions revisions;
  private final Function<Cluster, List<Pod>> podsOf;
  private final Function<Cluster, String> tokenOf;
  private final Instant now;
  private final Map<Integer, Watch> watches = new HashMap<>();

  private PollPlan(
      FlinkDeploymentStatus status,
      Policy policy,
      Revisions revisions,
      Function<Cluster, List<Pod>> podsOf,
      Function<Cluster, String> tokenOf,
      Instant now) {

    this.status = status;
    this.policy = policy;
    this.revisions = revisions;
    this.podsOf = podsOf;
    this.tokenOf = tokenOf;
    this.now = now;
  }

  /**
   * @param podsOf a cluster's pods or, for a session job, those of its host
   */
  static Map<Integer, Watch> of(
      FlinkDeploymentStatus status,
      Policy policy,
      Revisions revisions,
      Function<Cluster, List<Pod>> podsOf,
      Function<Cluster, String> tokenOf,
      Instant now) {
    PollPlan list = new PollPlan(status, policy, revisions, podsOf, tokenOf, now);
    Run run = status.current();
    if (run != null) {
      status.cluster(run.attempt().cluster()).ifPresent(cluster -> list.addRun(run, cluster));
    }
    Candidate candidate = status.candidate();
    if (candidate != null) {
      list.addCluster(
          candidate.attempt().cluster(), Pace.attentive(candidate.waitingSince()), false);
    }
    Session session = status.session();
    if (session != null) {
      session
          .open()
          .forEach(open -> list.addCluster(open.number(), Pace.attentive(open.since()), true));
      if (session.next() != null) {
        list.addCluster(
            session.next().number(), Pace.attentive(session.next().waitingSince()), false);
      }
    }
    return list.watches;
  }

  private void addRun(Run run, Cluster cluster) {
    End end = run.end();
    if (cluster.state() != ClusterState.UP && !awaitsFence()) {
      return;
    }
    Stop stop = end == null && run.stopping() ? run.stop() : null;
    boolean rescaling = run.rescale() != null && !run.rescale().givenUp();
    JobDetailsProbe.Wanted wanted =
        new JobDetailsProbe.Wanted(
            ClusterView.failsOver(run.launch().jobManagerProcess()),
            rescaling && stop == null,
            stop == null
                ? HealthCheck.of(
                    policy.health(),
                    run.launch(),
                    revisions.options(run.attempt().version().revision()))
                : null,
            take(),
            stop != null && status.candidate() == null);
    Pace pace = end == null ? pace(run, stop) : end.fenced() ? Pace.AT_REST : Pace.urgent(end.at());
    boolean atRest =
        end == null
            && pace.equals(Pace.AT_REST)
            && wanted.health() == null
            && policy.upgrading().maxCheckpointAge().isEmpty()
            && policy.restoring().maxStateAge().isEmpty();
    watches.put(
        cluster.number(),
        new Watch(question(cluster, run.attempt().jobId(), stop, atRest, wanted), pace));
  }

  /**
   * @param missed whether it is news that none of its JobManagers runs
   */
  private void addCluster(int number, Pace pace, boolean missed) {
    watches.remove(number);
    status
        .cluster(number)
        .map(cluster -> question(cluster, null, null, false, JobDetailsProbe.Wanted.NOTHING))
        .filter(question -> missed || question.endpoint() != null)
        .ifPresent(question -> watches.put(number, new Watch(question, pace)));
  }

  private JobManagerProbe.Question question(
      Cluster cluster,
      @Nullable String jobId,
      @Nullable Stop stop,
      boolean atRest,
      JobDetailsProbe.Wanted wanted) {
    List<Pod> pods = podsOf.apply(cluster);

    // A standby passes every call on to the leader, so any JobManager that is in good order will
    // do.
    Optional<Pod> jobManager =
        pods.stream()
            .filter(
                pod ->
                    Pods.role(pod) == PodView.Role.JOB_MANAGER
                        && Pods.process(pod) != null
                        && Pods.address(pod) != null)
            .min(
                Comparator.comparing((Pod pod) -> Pods.deletionDue(pod) != null)
                    .thenComparing(pod -> !Pods.ready(pod)));
    boolean masked =
        jobManager
            .filter(pod -> pod.getMetadata().getLabels().containsKey(Labels.GUARDED))
            .isPresent();
    Redaction redaction = revisions.redaction(cluster.revision());
    // Reading them while the successor is checked keeps that out of the downtime.
    boolean nearItsEnd =
        jobId != null
            && (stop != null
                || awaitsFence()
                || (status.candidate() != null && status.candidate().builtAt() != null));
    return new JobManagerProbe.Question(
        jobManager.map(pod -> Pods.rest(pod, tokenOf.apply(cluster))).orElse(null),
        jobId,
        stop,
        atRest,
        nearItsEnd || pods.stream().anyMatch(pod -> Pods.nodeLost(pod, now)),
        revisions
            .options(cluster.revision())
            .duration(OptionKeys.HEARTBEAT_INTERVAL)
            .orElse(Duration.ofSeconds(10)),
        masked ? redaction.ofMaskedText() : redaction,
        wanted);
  }

  private boolean awaitsFence() {
    End end = status.current() == null ? null : status.current().end();
    return end != null && !end.fenced();
  }

  private Pace pace(Run run, @Nullable Stop stop) {
    Candidate candidate = status.candidate();
    if (stop != null) {
      return Pace.urgent(stop.requestedAt());
    }
    SnapshotOperation take = take();
    if (take != null) {
      return Pace.attentive(take.requestedAt());
    }
    if (candidate != null && candidate.builtAt() != null) {
      return Pace.attentive(candidate.builtAt());
    }
    if (run.rescale() != null) {
      return Pace.attentive(run.rescale().since());
    }
    return run.progress().provenAt() == null
        ? Pace.attentive(run.launch().releasedAt())
        : Pace.AT_REST;
  }

  private @Nullable SnapshotOperation take() {
    SnapshotOperation take = status.snapshots() == null ? null : status.snapshots().take();
    return take != null && take.underWay() ? take : null;
  }
}
