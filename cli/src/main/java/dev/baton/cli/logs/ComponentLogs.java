package dev.baton.cli.logs;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.StatusCondition;
import dev.baton.api.status.Undone;
import dev.baton.api.status.Version;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The logs of a job's JobManagers, TaskManagers or submitters. */
public final class ComponentLogs {
  private static final Duration POLL = Duration.ofSeconds(1);

  /** Pods can outlive their job, as a session's do, and their logs then never end. */
  private static final int POLLS_FOR_LAST_LINES = 2;

  private final Terminal terminal;
  private final String component;

  /** By the pod's UID. */
  private final Map<String, PodLog> logs = new ConcurrentHashMap<>();

  private final Set<String> jobIds = ConcurrentHashMap.newKeySet();
  private volatile boolean severalPods;

  /** A thread that follows a pod, and the pod's resourceVersion when it began. */
  private record Follower(Thread thread, String podVersion) {}

  public ComponentLogs(Terminal terminal, String component) {
    this.terminal = terminal;
    this.component = component;
  }

  /** The pods that have started: those of a version that fails, and then the newest, first. */
  public List<Pod> pods(LiveJob job) {
    Optional<String> failing = failingRevision(job.status());
    return job.pods(component, false).stream()
        .filter(pod -> !"Pending".equals(pod.getStatus().getPhase()))
        .sorted(
            Comparator.comparing(
                pod ->
                    failing
                        .filter(id -> id.equals(pod.getMetadata().getLabels().get(Labels.REVISION)))
                        .isEmpty()))
        .toList();
  }

  private static Optional<String> failingRevision(FlinkDeploymentStatus status) {
    if (status.error() == null && status.undone() == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(status.undone())
        .map(Undone::version)
        .or(
            () ->
                Optional.ofNullable(status.candidate())
                    .map(Candidate::attempt)
                    .filter(attempt -> !attempt.purpose().undoes())
                    // Failing checkpoints are the running version's, even while another waits.
                    .filter(attempt -> !"CheckpointsFailing".equals(status.reason()))
                    .map(Attempt::version))
        .or(() -> Optional.ofNullable(status.current()).map(run -> run.attempt().version()))
        .map(Version::revision);
  }

  /** Prints what those pods have written so far, one pod after the other. */
  public void print(LiveJob job, List<Pod> pods, int tail, boolean previous) {
    note(job, pods);
    for (Pod pod : pods) {
      String name = pod.getMetadata().getName();
      try {
        log(job, pod).print(tail, previous);
      } catch (IOException e) {
        throw new CommandFailure("the log of " + name + " broke off: " + e.getMessage());
      } catch (KubernetesClientException e) {
        // In a handover, a pod may be gone by now, or not have started its container.
        if (pods.size() == 1 || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
          throw e;
        }
        terminal.err().println("The log of " + name + " cannot be read at present.");
      }
    }
  }

  /**
   * Goes on with the pods that have been printed, and takes up each new one, until the job is
   * suspended, finished or deleted.
   *
   * @param onProblem is called when the job gets a problem of another reason
   */
  public void follow(LiveJob first, Consumer<LiveJob> onProblem) throws InterruptedException {
    Map<String, Follower> followers = new HashMap<>();
    String reason = first.status().reason();
    int pollsSinceEnd = 0;
    for (boolean firstPoll = true; ; firstPoll = false) {
      try {
        Optional<LiveJob> read = firstPoll ? Optional.of(first) : first.readAgain();
        if (read.isPresent()) {
          LiveJob job = read.get();
          if (job.status().error() != null && !Objects.equals(reason, job.status().reason())) {
            onProblem.accept(job);
          }
          reason = job.status().reason();
          takeUpPods(job, followers);
        }
        pollsSinceEnd = read.filter(job -> !hasEnded(job)).isEmpty() ? pollsSinceEnd + 1 : 0;
      } catch (KubernetesClientException e) {
        // An API server that restarts is asked again, but one that refuses will go on refusing.
        if (e.getCode() == HttpURLConnection.HTTP_UNAUTHORIZED
            || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
          throw e;
        }
      }
      Thread.sleep(POLL.toMillis());
      if (pollsSinceEnd > POLLS_FOR_LAST_LINES
          || (pollsSinceEnd > 0
              && followers.values().stream().noneMatch(each -> each.thread().isAlive()))) {
        return;
      }
    }
  }

  private static boolean hasEnded(LiveJob job) {
    return job.state().equals(StatusCondition.READY) && !"Running".equals(job.status().reason());
  }

  private void takeUpPods(LiveJob job, Map<String, Follower> followers) {
    List<Pod> pods = pods(job);
    note(job, pods);
    for (Pod pod : pods) {
      String version = pod.getMetadata().getResourceVersion();
      Follower last = followers.get(pod.getMetadata().getUid());
      boolean mayHaveMore =
          last == null || Pods.process(pod) != null || !last.podVersion().equals(version);
      if (mayHaveMore && (last == null || !last.thread().isAlive())) {
        PodLog log = log(job, pod);
        Thread thread = new Thread(() -> followUntilItBreaks(log));
        thread.setDaemon(true);
        thread.start();
        followers.put(pod.getMetadata().getUid(), new Follower(thread, version));
      }
    }
  }

  private static void followUntilItBreaks(PodLog log) {
    try {
      log.follow();
    } catch (IOException | KubernetesClientException | CompletionException ignored) {
      // The next poll goes on from the last line, if the pod is still there.
    }
  }

  /** Each attempt has a job id of its own, which is in status before Flink hears of it. */
  private void note(LiveJob job, List<Pod> pods) {
    for (int attempt = jobIds.size() + 1; attempt <= job.status().sequence() + 1; attempt++) {
      jobIds.add(Ids.job(job.uid(), attempt));
    }
    severalPods =
        Stream.concat(logs.keySet().stream(), pods.stream().map(pod -> pod.getMetadata().getUid()))
                .distinct()
                .count()
            > 1;
  }

  private PodLog log(LiveJob job, Pod pod) {
    boolean shared = job.isSessionJob() && !component.equals(Labels.SUBMITTER);
    String prefix = "[" + pod.getMetadata().getName() + "] ";
    return logs.computeIfAbsent(
        pod.getMetadata().getUid(),
        uid ->
            new PodLog(
                job.client(),
                pod,
                shared ? Optional.of(new JobLines(jobIds::contains)) : Optional.empty(),
                line -> terminal.out().println(severalPods ? prefix + line : line)));
  }
}
