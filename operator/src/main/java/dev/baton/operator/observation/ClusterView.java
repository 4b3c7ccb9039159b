package dev.baton.operator.observation;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One Flink cluster, as Kubernetes and its JobManager show it.
 *
 * @param pods its JobManager, TaskManagers and submitters
 * @param flink what its JobManager says; null until it has been asked
 * @param gone whether a live read showed no pod, and nothing is left that could create one
 * @param problem what keeps one of its pods from starting or, if it is retired, from ending
 * @param host for a session job, the session's cluster that it is assigned to
 */
public record ClusterView(
    List<PodView> pods,
    @Nullable FlinkView flink,
    boolean gone,
    @Nullable PodProblem problem,
    @Nullable HostView host) {

  public static final ClusterView UNSEEN = new ClusterView(List.of(), null, false, null, null);

  private static final String HIGHLY_AVAILABLE = "ha:";

  /**
   * A session's cluster, as one of its jobs sees it.
   *
   * @param gone whether live reads showed no pod of it, and nothing that could create one
   */
  public record HostView(List<PodView> pods, boolean gone) {}

  public Optional<PodView> jobManager() {
    return jobManagers().stream().findFirst();
  }

  public List<PodView> jobManagers() {
    return flinkPods(PodView.Role.JOB_MANAGER);
  }

  public List<PodView> taskManagers() {
    return flinkPods(PodView.Role.TASK_MANAGER);
  }

  /** Whether the resource itself has to create the JobManager's pod, and there is none. */
  public boolean lacksOwnJobManager() {
    return host == null && jobManagers().isEmpty();
  }

  /**
   * What a message calls the cluster. A session job's own number for it would tell users nothing.
   */
  public String name(int number) {
    return host == null ? "cluster " + number : "the session";
  }

  private List<PodView> flinkPods(PodView.Role role) {
    return (host != null ? host.pods() : pods).stream().filter(pod -> pod.role() == role).toList();
  }

  /**
   * Identifies the JobManager that would hold a job that is submitted now. That is one process or,
   * with high availability, all the JobManagers that the cluster will ever have. It is null while
   * none runs.
   */
  public @Nullable String jobManagerProcess() {
    return jobManagers().stream()
        .filter(pod -> pod.process() != null && pod.deletionDue() == null)
        .map(pod -> pod.haCluster() == null ? pod.process() : HIGHLY_AVAILABLE + pod.haCluster())
        .findFirst()
        .orElse(null);
  }

  /**
   * Whether the jobs that were submitted to that {@link #jobManagerProcess} are still known here,
   * or will be after a failover.
   */
  public boolean remembers(String jobManagerProcess) {
    String present = jobManagerProcess();
    return present == null ? failsOver(jobManagerProcess) : present.equals(jobManagerProcess);
  }

  /** Whether that {@link #jobManagerProcess} is highly available. */
  public static boolean failsOver(String jobManagerProcess) {
    return jobManagerProcess.startsWith(HIGHLY_AVAILABLE);
  }
}
