package dev.baton.operator.observe.poll;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.Standby;
import dev.baton.operator.autoscale.LoadHistory;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.ScalingLimits;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SubmitterView;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.remote.Endpoint;
import dev.baton.operator.remote.Http;
import dev.baton.operator.remote.SubmitterClient;
import dev.baton.operator.render.SubmitterManifests;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Polls one resource's JobManagers and submitters between passes. */
public final class Pollers {
  private final PollContext polling;
  private final JobManagerProbe probe;
  private final String uid;
  private final Runnable onChange;
  private final Map<Integer, Poller<JobManagerProbe.Question, JobManagerProbe.Answer>> jobManagers =
      new ConcurrentHashMap<>();
  private final Map<Integer, Poller<SubmitterClient.Target, SubmitterView>> submitters =
      new ConcurrentHashMap<>();

  private final Map<Integer, Poller<LoadProbe.Question, LoadProbe.Answer>> loads =
      new ConcurrentHashMap<>();

  public Pollers(PollContext polling, String uid, Runnable onChange) {
    this.polling = polling;
    this.probe = new JobManagerProbe(polling.flink(), polling.clock());
    this.uid = uid;
    this.onChange = onChange;
  }

  public Optional<Endpoint> jobManager(int cluster) {
    return Optional.ofNullable(jobManagers.get(cluster))
        .map(poller -> poller.question().endpoint());
  }

  /** When the last checkpoint of a cluster's job was begun, as of the last poll. */
  public Optional<Instant> newestCheckpoint(int cluster) {
    return flink(cluster) instanceof FlinkView.KnownJob job
        ? Optional.ofNullable(job.details().checkpointAt())
        : Optional.empty();
  }

  public Optional<SubmitterClient.Target> submitter(int attempt) {
    return Optional.ofNullable(submitters.get(attempt)).map(Poller::question);
  }

  /** Polls at once for the effect of an action. */
  public void pollAfter(Action action) {
    // Nothing waits for the effect of a release, and a poll would take CPU from the job's start.
    Poller<?, ?> poller =
        action instanceof Action.ToFlink call
            ? jobManagers.get(call.cluster())
            : action instanceof Action.ToSubmitter call && !(call instanceof Action.Release)
                ? submitters.get(call.attempt())
                : null;
    if (poller != null) {
      poller.pollNow();
    }
  }

  public void close() {
    keepOnly(jobManagers, Set.of());
    keepOnly(submitters, Set.of());
    keepOnly(loads, Set.of());
  }

  public @Nullable FlinkView flink(int cluster) {
    var poller = jobManagers.get(cluster);
    JobManagerProbe.Answer answer = poller == null ? null : poller.answer();
    return answer == null ? null : answer.view();
  }

  /** The samples of the current run's job, if it is autoscaled. */
  public @Nullable LoadHistory load(FlinkDeploymentStatus status) {
    var poller = status.current() == null ? null : loads.get(status.current().attempt().number());
    LoadProbe.Answer answer = poller == null ? null : poller.answer();
    return answer == null ? null : answer.history();
  }

  /** Whether the TaskManager with that process has missed its heartbeats for too long. */
  public boolean hangs(int cluster, @Nullable String process) {
    var poller = jobManagers.get(cluster);
    JobManagerProbe.Answer answer = poller == null ? null : poller.answer();
    return answer != null && process != null && answer.heartbeats().hung().contains(process);
  }

  /** A submitter's last answer. Only its state and its silence are filled in. */
  public SubmitterView submitterAnswer(int attempt) {
    var poller = submitters.get(attempt);
    SubmitterView answer = poller == null ? null : poller.answer();
    return answer == null ? SubmitterView.UNSEEN : answer;
  }

  private String tokenOf(Cluster cluster) {
    return polling.tokens().clusterToken(uid, cluster);
  }

  /**
   * Starts, changes and ends polls, so that exactly what this status waits for is polled.
   *
   * @param podsOf a cluster's pods or, for a session job, those of its session's cluster
   */
  public void update(
      FlinkDeploymentStatus status,
      OwnObjects objects,
      Policy policy,
      Revisions revisions,
      Function<Cluster, List<Pod>> podsOf,
      Instant now) {
    Map<Integer, PollPlan.Poll> polls =
        PollPlan.of(status, policy, revisions, podsOf, this::tokenOf, now);
    polls.forEach(
        (cluster, poll) ->
            jobManagers
                .computeIfAbsent(
                    cluster,
                    number ->
                        new Poller<>(
                            polling,
                            poll.question(),
                            poll.interval(),
                            probe::ask,
                            JobManagerProbe::same,
                            onChange))
                .update(poll.question(), poll.interval()));
    keepOnly(jobManagers, polls.keySet());
    updateLoad(status, policy, revisions, polls);

    Run run = status.current();
    Candidate candidate = status.candidate();
    Set<Integer> attempts = new HashSet<>();
    for (Attempt attempt : Decision.submitters(status, now)) {
      Pod pod = objects.submitterPod(status, attempt).orElse(null);
      String address = pod == null || Pods.process(pod) == null ? null : Pods.address(pod);
      if (address != null) {
        attempts.add(attempt.number());
        var target =
            new SubmitterClient.Target(
                new Endpoint(address, SubmitterManifests.PORT),
                polling.tokens().token(uid, attempt.number()),
                status.cluster(attempt.cluster()).map(this::tokenOf).orElse("none"));
        Instant since =
            candidate != null && candidate.attempt().equals(attempt)
                ? candidate.waitingSince()
                : status.standby() != null && status.standby().attempt().equals(attempt)
                    ? standbySince(status.standby(), run)
                    : run != null && run.end() != null
                        ? run.end().at()
                        : Objects.requireNonNull(run).launch().releasedAt();
        PollInterval interval = PollInterval.frequent(since);
        submitters
            .computeIfAbsent(
                attempt.number(),
                number ->
                    new Poller<>(
                        polling, target, interval, this::askSubmitter, Object::equals, onChange))
            .update(target, interval);
      }
    }
    keepOnly(submitters, attempts);
  }

  private void updateLoad(
      FlinkDeploymentStatus status,
      Policy policy,
      Revisions revisions,
      Map<Integer, PollPlan.Poll> polls) {
    Run run = status.current();
    Autoscaling state = status.autoscaling();
    PollPlan.Poll poll = run == null ? null : polls.get(run.attempt().cluster());
    RevisionView revision =
        state == null || run == null
            ? null
            : revisions.views(status).get(run.attempt().version().revision());
    if (state == null
        || run == null
        || poll == null
        || revision == null
        || !policy.autoscaler().enabled()
        || !run.proven()
        || run.end() != null) {
      keepOnly(loads, Set.of());
      return;
    }
    var question =
        new LoadProbe.Question(
            poll.question().endpoint(),
            run.attempt().jobId(),
            poll.question().redaction(),
            state,
            ScalingLimits.of(policy, status, revision));
    loads
        .computeIfAbsent(
            run.attempt().number(),
            number ->
                new Poller<>(
                    polling,
                    question,
                    LoadProbe.INTERVAL,
                    new LoadProbe(polling)::ask,
                    LoadProbe::same,
                    onChange))
        .update(question, LoadProbe.INTERVAL);
    keepOnly(loads, Set.of(run.attempt().number()));
  }

  /** A standby matters most just after the release of the job that it may have to replace. */
  private static Instant standbySince(Standby standby, @Nullable Run run) {
    return run != null && run.launch().releasedAt().isAfter(standby.since())
        ? run.launch().releasedAt()
        : standby.since();
  }

  private CompletableFuture<SubmitterView> askSubmitter(
      SubmitterClient.Target target, @Nullable SubmitterView previous) {
    return polling
        .submitters()
        .state(target)
        .thenApply(state -> new SubmitterView(null, null, state, null))
        .exceptionally(
            failure ->
                previous != null
                        && previous.silence() != null
                        // A process that is starting refuses, so any other silence means something
                        // else.
                        && previous.silence().isRefusal()
                            == Http.describe(failure).equals(SubmitterView.CONNECTION_REFUSED)
                    ? previous
                    : new SubmitterView(
                        null,
                        null,
                        null,
                        new SubmitterView.Silence(
                            polling.clock().instant(), Http.describe(failure))));
  }

  private static void keepOnly(Map<Integer, ? extends Poller<?, ?>> pollers, Set<Integer> wanted) {
    for (Integer key : Set.copyOf(pollers.keySet())) {
      Poller<?, ?> unwanted = wanted.contains(key) ? null : pollers.remove(key);
      if (unwanted != null) {
        unwanted.close();
      }
    }
  }
}
