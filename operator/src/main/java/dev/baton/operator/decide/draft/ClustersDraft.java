package dev.baton.operator.decide.draft;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.observation.Observation;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of status.clusters, from which the resource's pods follow. */
public final class ClustersDraft {
  private final Observation observed;

  private int lastNumber;
  private List<Cluster> clusters;

  ClustersDraft(FlinkDeploymentStatus stored, Observation observed) {
    this.observed = observed;
    lastNumber = stored.sequence();
    clusters = List.copyOf(stored.clusters());
  }

  public List<Cluster> all() {
    return clusters;
  }

  public int count() {
    return clusters.size();
  }

  public Optional<Cluster> find(int number) {
    return clusters.stream().filter(cluster -> cluster.number() == number).findFirst();
  }

  public boolean isIn(int number, ClusterState state) {
    return find(number).filter(cluster -> cluster.state() == state).isPresent();
  }

  /** The last number that an attempt or a cluster was given. */
  public int lastNumber() {
    return lastNumber;
  }

  public int takeNextNumber() {
    return ++lastNumber;
  }

  public void add(Cluster cluster) {
    clusters = Stream.concat(clusters.stream(), Stream.of(cluster)).toList();
  }

  /** Null gives the cluster as many TaskManagers as its revision has. */
  public void resize(int number, @Nullable Integer taskManagers) {
    change(number, cluster -> cluster.withTaskManagers(taskManagers));
  }

  /** Sets how many further TaskManagers stand in for those on lost nodes. */
  public void provideSpares(int number, int spares) {
    change(number, cluster -> cluster.withSpares(spares));
  }

  /** Sets the slots that a session job needs. */
  public void requireSlots(int number, int slots) {
    change(number, cluster -> cluster.withSlots(slots));
  }

  public void retire(Predicate<Cluster> unwanted) {
    updateStates(cluster -> unwanted.test(cluster) ? ClusterState.RETIRED : cluster.state());
  }

  /** The function sees all clusters as they were before. */
  public void updateStates(Function<Cluster, ClusterState> wanted) {
    changeAll(cluster -> cluster.withState(wanted.apply(cluster)));
  }

  private void change(int number, UnaryOperator<Cluster> change) {
    changeAll(cluster -> cluster.number() == number ? change.apply(cluster) : cluster);
  }

  private void changeAll(UnaryOperator<Cluster> change) {
    clusters = clusters.stream().map(change).toList();
  }

  /** Forgets the retired clusters of which no pod is left, except those that are still needed. */
  public void forgetGone(Predicate<Cluster> needed) {
    clusters =
        clusters.stream()
            .filter(
                cluster ->
                    cluster.state() != ClusterState.RETIRED
                        || !observed.cluster(cluster.number()).gone()
                        || needed.test(cluster))
            .toList();
  }
}
