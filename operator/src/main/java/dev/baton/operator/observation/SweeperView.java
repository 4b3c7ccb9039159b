package dev.baton.operator.observation;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sweeper that status records: a Kubernetes Job that deletes old state from storage.
 *
 * @param stillReferenced the names of the directories that it has kept because a checkpoint refers
 *     to them; null until it has succeeded
 * @param failure how it has failed, if so
 * @param gone whether live reads showed neither its Job nor a pod; read only once the sweep has
 *     ended
 */
public record SweeperView(
    List<PodView> pods,
    @Nullable Set<String> stillReferenced,
    @Nullable String failure,
    boolean gone) {
  public static final SweeperView UNSEEN = new SweeperView(List.of(), null, null, false);
}
