package dev.baton.operator.frozen;

import dev.baton.api.status.End;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodView;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Flink counts the tasks of a TaskManager as ended once it has dropped it. That process may only be
 * frozen or cut off, and write again when it wakes, so a job's end is a fence only without it.
 */
final class SilentTaskManagers {
  /** Flink drops no TaskManager so soon after its start. */
  private static final Duration STARTING = Duration.ofSeconds(15);

  private SilentTaskManagers() {}

  /** The pods whose processes may hold tasks of the run that its JobManager knows nothing of. */
  static List<PodView> of(Pass pass, Run run) {
    Set<String> heard = Objects.requireNonNullElse(heard(pass, run), Set.of());
    return pass.cluster(run.attempt()).taskManagers().stream()
        .filter(
            pod ->
                pod.process() != null && (pod.address() == null || !heard.contains(pod.address())))
        .filter(pod -> pod.startedAt() == null || pass.elapsed(pod.startedAt(), STARTING))
        .toList();
  }

  /** Names those that only a person can vouch for; null if there are none. */
  static @Nullable Report onLostNode(Pass pass, Run run, Phase phase) {
    if ((pass.job(run) == null && unknown(pass, run) == null)
        || pass.cluster(run.attempt()).taskManagers().stream().noneMatch(PodView::nodeLost)) {
      return null;
    }
    if (heard(pass, run) == null) {
      return Report.of(
          phase, Reason.FENCING, "Asking Flink which TaskManagers it still hears from.");
    }
    List<PodView> lost = of(pass, run).stream().filter(PodView::nodeLost).toList();
    return lost.isEmpty() ? null : LostNodes.needsAPerson(pass, phase, lost);
  }

  /** A session's cluster runs on, so a silent TaskManager that stays so is replaced by itself. */
  static void delete(Pass pass, Run run, End end) {
    if (heard(pass, run) != null && pass.elapsed(end.at(), Patience.REQUEST)) {
      for (PodView pod : of(pass, run)) {
        if (pod.deletionDue() == null) {
          pass.act(new Action.DeletePod(pod.name(), pod.uid()));
          pass.warn(
              "PodDeleted",
              "Deleting pod "
                  + pod.name()
                  + ": Flink does not hear from it, and it may hold tasks of job "
                  + run.attempt().jobId()
                  + ".");
        }
      }
    }
  }

  /** Flink forgets an ended job at a failover, and after an hour. Its tasks may outlast that. */
  static FlinkView.@Nullable NoSuchJob unknown(Pass pass, Run run) {
    return pass.cluster(run.attempt()).flink() instanceof FlinkView.NoSuchJob missing
            && missing.jobId().equals(run.attempt().jobId())
        ? missing
        : null;
  }

  /** Null until Flink has been asked. */
  private static @Nullable Set<String> heard(Pass pass, Run run) {
    FlinkView.KnownJob job = pass.job(run);
    FlinkView.NoSuchJob missing = unknown(pass, run);
    return job != null ? job.taskManagers() : missing != null ? missing.taskManagers() : null;
  }
}
