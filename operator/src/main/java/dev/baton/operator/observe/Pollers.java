package dev.baton.operator.observe;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SubmitterView;
import dev.baton.operator.remote.Endpoint;
import dev.baton.operator.remote.Http;
import dev.baton.operator.remote.SubmitterClient;
import dev.baton.operator.render.SubmitterManifests;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Polls one resource's JobManagers and submitters between passes. */
public final class Pollers {
  private final Peers peers;
  private final JobManagerProbe probe;
  private final String uid;
  private final Runnable onNews;
  private final Map<Integer, Poller<JobManagerProbe.Question, JobManagerProbe.Answer>> jobManagers =
      new ConcurrentHashMap<>();
  private final Map<Integer, Poller<SubmitterClient.Target, SubmitterView>> submitters =
      new ConcurrentHashMap<>();

  Pollers(Peers peers, String uid, Runnable onNews) {
    this.peers = peers;
    this.probe = new JobManagerProbe(peers.flink());
    this.uid = uid;
    this.onNews = onNews;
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

  /** Looks at once for the effect of an action. */
  public void lookAfter(Action action) {
    // Nothing waits for the effect of a release, and a look would take CPU from the job's start.
    Poller<?, ?> poller =
        action instanceof Action.ToFlink call
            ? jobManagers.get(call.cluster())
            : action instanceof Action.ToSubmitter call && !(call instanceof Action.Release)
                ? submitters.get(call.attempt())
                : null;
    if (poller != null) {
      poller.poke();
    }
  }

  public void close() {
    keepOnly(jobManagers, Set.of());
    keepOnly(submitters, Set.of());
  }

  @Nullable FlinkView flink(int cluster) {
    var poller = jobManagers.get(cluster);
    JobManagerProbe.Answer answer = poller == null ? null : poller.answer();
    return answer == null ? null : answer.view();
  }

  /** Only the gate and the silence are filled in. */
  SubmitterView heardFrom(int attempt) {
    var poller = submitters.get(attempt);
    SubmitterView answer = poller == null ? null : poller.answer();
    return answer == null ? SubmitterView.UNSEEN : answer;
  }

  String tokenOf(Cluster cluster) {
    return peers.tokens().clusterToken(uid, cluster);
  }

  /** Polls what the status makes worth knowing, and nothing else. */
  void aim(
      FlinkDeploymentStatus status,
      OwnObjects objects,
      Map<Integer, PollPlan.Watch> watches,
      Instant now) {
    watches.forEach(
        (cluster, watch) ->
            jobManagers
                .computeIfAbsent(
                    cluster,
                    number ->
                        new Poller<>(
                            peers.timer(),
                            watch.question(),
                            watch.pace(),
                            probe::ask,
                            JobManagerProbe::same,
                            onNews))
                .aim(watch.question(), watch.pace()));
    keepOnly(jobManagers, watches.keySet());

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
                peers.tokens().token(uid, attempt.number()),
                status.cluster(attempt.cluster()).map(this::tokenOf).orElse("none"));
        Instant since =
            candidate != null && candidate.attempt().equals(attempt)
                ? candidate.waitingSince()
                : run != null && run.end() != null
                    ? run.end().at()
                    : Objects.requireNonNull(run).launch().releasedAt();
        Pace pace = Pace.attentive(since);
        submitters
            .computeIfAbsent(
                attempt.number(),
                number ->
                    new Poller<>(
                        peers.timer(), target, pace, this::askSubmitter, Object::equals, onNews))
            .aim(target, pace);
      }
    }
    keepOnly(submitters, attempts);
  }

  private CompletableFuture<SubmitterView> askSubmitter(
      SubmitterClient.Target target, @Nullable SubmitterView previous) {
    return peers
        .submitters()
        .state(target)
        .thenApply(gate -> new SubmitterView(null, null, gate, null))
        .exceptionally(
            failure ->
                previous != null && previous.silence() != null
                    ? previous
                    : new SubmitterView(
                        null,
                        null,
                        null,
                        new SubmitterView.Silence(Instant.now(), Http.describe(failure))));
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
