package dev.baton.operator.decide.job;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.PodView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the TaskManagers that the current job's JobManager no longer hears from. Flink counts their
 * tasks as ended, but such a process may only be frozen or cut off, and write again when it wakes.
 * So a job that Flink shows as ended is fenced only if there is none.
 */
public final class SilentTaskManagers {
  /** A TaskManager this young may not have registered yet, so it does not count as silent. */
  private static final Duration STARTING = Duration.ofSeconds(15);

  private SilentTaskManagers() {}

  /** The pods whose processes may hold tasks of the job that its JobManager knows nothing of. */
  public static List<PodView> of(Draft draft) {
    Set<String> registered = registered(draft).orElse(Set.of());
    return draft.clusterView(draft.job().attempt()).taskManagers().stream()
        .filter(
            pod ->
                pod.process() != null
                    && (pod.address() == null || !registered.contains(pod.address())))
        .filter(pod -> pod.startedAt() == null || draft.elapsed(pod.startedAt(), STARTING))
        .toList();
  }

  /** Reports the silent TaskManagers on lost nodes. Only a person can confirm that they ended. */
  public static Optional<Report> onLostNodes(Draft draft) {
    Run run = draft.job().run();
    if ((draft.flinkJob(run) == null && !jobIsUnknown(draft))
        || draft.clusterView(run.attempt()).taskManagers().stream().noneMatch(PodView::nodeLost)) {
      return Optional.empty();
    }
    if (registered(draft).isEmpty()) {
      return Optional.of(
          Report.of(Reason.FENCING, "Asking Flink which TaskManagers it still hears from."));
    }
    return LostNodes.askToConfirmEnd(draft, of(draft).stream().filter(PodView::nodeLost).toList());
  }

  /** Deletes the TaskManagers that stay silent after the job's end, on a cluster that stays. */
  public static void delete(Draft draft) {
    if (registered(draft).isPresent() && draft.elapsed(draft.job().end().at(), Timeouts.REQUEST)) {
      for (PodView pod : of(draft)) {
        if (pod.deletionDue() == null) {
          draft.send(new Action.DeletePod(pod.name(), pod.uid()));
          draft.warn(
              "PodDeleted",
              "Deleting pod "
                  + pod.name()
                  + ": Flink does not hear from it, and it may hold tasks of job "
                  + draft.job().id()
                  + ".");
        }
      }
    }
  }

  /**
   * Whether the JobManager answers, and does not know the job. Flink forgets an ended job at a
   * failover and after an hour, and the job's tasks may outlast that.
   */
  public static boolean jobIsUnknown(Draft draft) {
    Attempt attempt = draft.job().attempt();
    return draft.clusterView(attempt).flink() instanceof FlinkView.NoSuchJob missing
        && missing.jobId().equals(attempt.jobId());
  }

  /** The addresses of the TaskManagers that Flink hears from, once it has been asked. */
  private static Optional<Set<String>> registered(Draft draft) {
    KnownJob job = draft.job().inFlink();
    if (job != null) {
      return Optional.ofNullable(job.taskManagers());
    }
    return jobIsUnknown(draft)
            && draft.clusterView(draft.job().attempt()).flink()
                instanceof FlinkView.NoSuchJob missing
        ? Optional.ofNullable(missing.taskManagers())
        : Optional.empty();
  }
}
