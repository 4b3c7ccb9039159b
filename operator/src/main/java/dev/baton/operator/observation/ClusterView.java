package dev.baton.operator.observation;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One cluster.
 *
 * @param pods its JobManager, TaskManagers and submitters
 * @param flink what its JobManager says; null until it has been asked
 * @param gone whether a live read showed no pod, and nothing is left that could make one
 * @param trouble what keeps one of its pods from starting or, if it is retired, from ending
 */
public record ClusterView(
    List<PodView> pods, @Nullable FlinkView flink, boolean gone, @Nullable Trouble trouble) {
  public static final ClusterView UNSEEN = new ClusterView(List.of(), null, false, null);

  private static final String HIGHLY_AVAILABLE = "ha:";

  public Optional<PodView> jobManager() {
    return pods.stream().filter(pod -> pod.role() == PodView.Role.JOB_MANAGER).findFirst();
  }

  public List<PodView> jobManagers() {
    return pods.stream().filter(pod -> pod.role() == PodView.Role.JOB_MANAGER).toList();
  }

  /**
   * Names what would remember a job that is submitted now: one process, or with high availability
   * all the JobManagers that the cluster will ever have. Null while none runs.
   */
  public @Nullable String jobManagerProcess() {
    return jobManagers().stream()
        .filter(pod -> pod.process() != null && pod.deletionDue() == null)
        .map(pod -> pod.haCluster() == null ? pod.process() : HIGHLY_AVAILABLE + pod.haCluster())
        .findFirst()
        .orElse(null);
  }

  /** Whether the jobs given to that {@link #jobManagerProcess} are still here, or can come back. */
  public boolean remembers(String jobManagerProcess) {
    String present = jobManagerProcess();
    return present == null ? failsOver(jobManagerProcess) : present.equals(jobManagerProcess);
  }

  /** Whether that {@link #jobManagerProcess} outlives any one process. */
  public static boolean failsOver(String jobManagerProcess) {
    return jobManagerProcess.startsWith(HIGHLY_AVAILABLE);
  }
}
