package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.operator.autoscale.Sample;
import dev.baton.operator.autoscale.Topology;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.status.JobSummary;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.remote.Endpoint;
import dev.baton.operator.remote.FlinkCommands;
import dev.baton.operator.remote.FlinkQueries;
import dev.baton.operator.remote.FlinkQueries.Thrown;
import dev.baton.operator.remote.JobLayout;
import dev.baton.operator.remote.SubmitterClient;
import java.net.ConnectException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Carries one operator process's calls to JobManagers and submitters. Replies can be slow, and
 * commands can be lost, late or repeated.
 */
final class FakeNetwork implements FlinkQueries, FlinkCommands, SubmitterClient {
  /** The operator gives up on a call after this time. */
  private static final long TIMEOUT = 8 * SECOND;

  // Filling in a stack trace for each of the many failed polls would be slow.
  private final ConnectException refused = new ConnectException();
  private final TimeoutException timedOut = new TimeoutException();

  private final OperatorProcess process;
  private final Timeline time;

  FakeNetwork(OperatorProcess process) {
    this.process = process;
    time = process.operator.time;
  }

  @Override
  public CompletableFuture<FlinkView.Overview> overview(Endpoint flink) {
    return ask(flink, pod -> pod.jobManager.overview());
  }

  @Override
  public CompletableFuture<Boolean> resultStored(Endpoint flink, String jobId) {
    return ask(
        flink,
        pod -> pod.jobManager.job(jobId).map(job -> job.ended() && job.resultStored).orElse(true));
  }

  @Override
  public CompletableFuture<Map<String, FlinkView.VertexParallelism>> parallelism(
      Endpoint flink, String jobId) {
    return ask(flink, pod -> pod.jobManager.job(jobId).map(FlinkJob::vertices).orElse(Map.of()));
  }

  @Override
  public CompletableFuture<Optional<Long>> restarts(Endpoint flink, String jobId) {
    return ask(flink, pod -> pod.jobManager.job(jobId).map(FlinkJob::restarts));
  }

  @Override
  public CompletableFuture<Optional<JobSummary>> job(Endpoint flink, String jobId) {
    return ask(flink, pod -> pod.jobManager.job(jobId).map(FlinkJob::summary));
  }

  @Override
  public CompletableFuture<Snapshots> snapshots(Endpoint flink, String jobId) {
    return ask(
        flink, pod -> pod.jobManager.job(jobId).map(FlinkJob::snapshots).orElse(Snapshots.NONE));
  }

  @Override
  public CompletableFuture<List<Thrown>> exceptions(Endpoint flink, String jobId) {
    return ask(flink, pod -> pod.jobManager.job(jobId).map(FlinkJob::exceptions).orElse(List.of()));
  }

  @Override
  public CompletableFuture<Boolean> hasRecords(Endpoint flink, String jobId) {
    return ask(flink, pod -> pod.jobManager.job(jobId).filter(FlinkJob::running).isPresent());
  }

  @Override
  public CompletableFuture<JobLayout> layout(
      Endpoint flink, String jobId, UnaryOperator<Topology.Vertex> named) {
    return ask(
        flink,
        pod ->
            pod.jobManager
                .job(jobId)
                .map(pod.world.demand::layout)
                .orElse(new JobLayout(new Topology(List.of()), Map.of())));
  }

  @Override
  public CompletableFuture<Optional<Sample>> sample(
      Endpoint flink, String jobId, JobLayout layout) {
    return ask(flink, pod -> pod.jobManager.job(jobId).flatMap(pod.world.demand::sample));
  }

  @Override
  public CompletableFuture<Trigger> trigger(
      Endpoint flink, String jobId, String triggerId, boolean savepoint) {
    return ask(flink, pod -> pod.jobManager.trigger(triggerId));
  }

  @Override
  public CompletableFuture<Trigger> measured(Endpoint flink, String jobId, Trigger trigger) {
    return CompletableFuture.completedFuture(trigger);
  }

  @Override
  public CompletableFuture<Map<String, Instant>> taskManagers(Endpoint flink) {
    return ask(flink, pod -> pod.jobManager.heartbeats());
  }

  @Override
  public CompletableFuture<SubmitterState> state(Target submitter) {
    return ask(submitter.endpoint(), pod -> pod.submitter.state());
  }

  @Override
  public CompletableFuture<?> send(Endpoint flink, Action.ToFlink action) {
    return command(flink, action, pod -> pod.world.flink.receive(pod.jobManager, action));
  }

  @Override
  public CompletableFuture<?> send(Target submitter, Action.ToSubmitter action) {
    long generation = world(submitter.endpoint()).status().observedGeneration();
    return command(submitter.endpoint(), action, pod -> pod.submitter.receive(action, generation));
  }

  private <T> CompletableFuture<T> ask(Endpoint peer, Function<Pod, T> question) {
    World world = world(peer);
    Pod pod = world.kubernetes.pod(peer.address());
    if (pod == null || !pod.answers() || world.faults.operatorCutOff) {
      return unanswered(pod);
    }
    T answer = question.apply(pod);
    if (!world.faults.now(2)) {
      return CompletableFuture.completedFuture(answer);
    }
    // The answer is out of date when it arrives, so the poll after it must not be skipped.
    CompletableFuture<T> reply = new CompletableFuture<>();
    later(
        time.anyScale(10, TIMEOUT),
        () -> {
          process.timer.answersChanged();
          reply.complete(answer);
        });
    return reply;
  }

  private CompletableFuture<?> command(Endpoint peer, Action action, Consumer<Pod> effect) {
    World world = world(peer);
    process.mayCrash(world);
    Pod pod = world.kubernetes.pod(peer.address());
    if (pod == null || !pod.answers() || world.faults.operatorCutOff || world.faults.now(5)) {
      return unanswered(pod);
    }
    world.log("operator", "sends {}", action);
    world.faults.atCriticalMoment();
    CompletableFuture<Void> reply = new CompletableFuture<>();
    // Flink cannot tell that a rescale is out of date, so nothing could guard against a late one.
    boolean mayBeLate = !(action instanceof Action.Rescale);
    for (int copies = mayBeLate && world.faults.now(5) ? 2 : 1; copies > 0; copies--) {
      time.after(
          time.between(1, mayBeLate && world.faults.now(6) ? 45 * SECOND : 30),
          () -> {
            if (pod.answers()) {
              effect.accept(pod);
              process.runIfAlive(() -> reply.complete(null));
            }
          });
    }
    later(TIMEOUT, () -> reply.completeExceptionally(timedOut));
    return reply;
  }

  /** A pod that runs no process refuses the connection. Any other lets the call time out. */
  private <T> CompletableFuture<T> unanswered(Pod pod) {
    if (pod != null && pod.process == null && pod.partition == 0) {
      return CompletableFuture.failedFuture(refused);
    }
    CompletableFuture<T> reply = new CompletableFuture<>();
    later(time.percent(50) ? 2 * SECOND : TIMEOUT, () -> reply.completeExceptionally(timedOut));
    return reply;
  }

  private void later(long delay, Runnable reply) {
    time.after(delay, () -> process.runIfAlive(reply));
  }

  /** A pod's address is its UID, which begins with its namespace. */
  private World world(Endpoint peer) {
    return process.operator.world(peer.address().substring(0, peer.address().indexOf('/')));
  }
}
