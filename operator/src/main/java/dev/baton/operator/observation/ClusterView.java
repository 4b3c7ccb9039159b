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

  public Optional<PodView> jobManager() {
    return pods.stream().filter(pod -> pod.role() == PodView.Role.JOB_MANAGER).findFirst();
  }
}
