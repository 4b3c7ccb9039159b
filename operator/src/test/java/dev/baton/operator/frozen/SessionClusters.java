package dev.baton.operator.frozen;

import dev.baton.api.config.Scale;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.Session;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A session's clusters during one pass: which are open, which serves, and how large each is. */
final class SessionClusters {

  final List<OpenCluster> open;
  @Nullable Integer serving;
  @Nullable NextCluster next;
  @Nullable Version served;

  private final Pass pass;
  private final List<SessionRole.HostedJob> hostedJobs;

  SessionClusters(Pass pass, List<SessionRole.HostedJob> hostedJobs) {
    this.pass = pass;
    this.hostedJobs = hostedJobs;
    Session session = Objects.requireNonNullElse(pass.session, Session.NEW);
    pass.session = session;
    open = new ArrayList<>(session.open());
    serving = session.serving();
    next = session.next();
    served = session.served();
  }

  /**
   * Gives up a cluster whose JobManager has forgotten its jobs: only its end fences their tasks.
   */
  void follow() {
    for (OpenCluster cluster : List.copyOf(open)) {
      ClusterView view = pass.seen.cluster(cluster.number());
      if (!view.remembers(cluster.jobManagerProcess()) || Clusters.leaderless(pass, view)) {
        open.remove(cluster);
        String message =
            "The JobManager of cluster "
                + cluster.number()
                + " was deleted or has restarted, so the cluster is replaced.";
        Setbacks.died(pass, cluster.since(), Reason.CLUSTER_LOST, message);
        pass.warn(Reason.CLUSTER_LOST.text(), message);
      }
    }
    if (servingCluster() == null) {
      serving = null;
    }
    pass.clusters.removeIf(
        cluster ->
            cluster.state() == ClusterState.RETIRED && pass.seen.cluster(cluster.number()).gone());
  }

  @Nullable OpenCluster servingCluster() {
    return open.stream()
        .filter(cluster -> Objects.equals(serving, cluster.number()))
        .findFirst()
        .orElse(null);
  }

  /** The jobs that have yet to leave the clusters that do not serve. */
  List<SessionRole.HostedJob> lingering() {
    return hostedJobs.stream()
        .filter(
            job ->
                open.stream()
                    .anyMatch(
                        cluster ->
                            !Objects.equals(serving, cluster.number())
                                && job.occupies(cluster.number())))
        .toList();
  }

  /** Closes the clusters that all jobs have left. */
  void closeVacated() {
    for (OpenCluster cluster : List.copyOf(open)) {
      // Status has to show that it no longer serves, or a job could still be on its way there.
      boolean serves =
          Objects.equals(serving, cluster.number())
              || (pass.before.session() != null
                  && Objects.equals(pass.before.session().serving(), cluster.number()));
      if (!serves
          && !keptForUnmanagedJobs(cluster)
          && hostedJobs.stream().noneMatch(job -> job.occupies(cluster.number()))) {
        open.remove(cluster);
        if (runningJobs(cluster) > 0) {
          pass.warn(
              "JobsDropped",
              "Cluster "
                  + cluster.number()
                  + " ends with "
                  + runningJobs(cluster)
                  + " jobs that no FlinkSessionJob stands for.");
        }
      }
    }
    if (open.size() == 1 && serving != null) {
      served = open.get(0).version();
    }
  }

  /** Jobs that were submitted by hand cannot be moved, so their cluster stays for them. */
  boolean keptForUnmanagedJobs(OpenCluster cluster) {
    return pass.policy.deletion().blockOnUnmanagedJobs()
        && runningJobs(cluster)
            > hostedJobs.stream()
                .filter(job -> job.assignmentsOn(cluster.number()).findAny().isPresent())
                .count();
  }

  private int runningJobs(OpenCluster cluster) {
    return pass.seen.cluster(cluster.number()).flink() instanceof FlinkView.Overview idle
        ? idle.runningJobs()
        : 0;
  }

  /** Gives each cluster its state and size, and writes all this to the pass. */
  void settle() {
    pass.clusters.replaceAll(this::settled);
    NextCluster coming = next;
    if (coming != null
        && pass.before
            .cluster(coming.number())
            .filter(last -> last.state() == ClusterState.RESERVED)
            .isPresent()
        && !reserved(coming)) {
      next = coming.restartedAt(pass.now, coming.recreate());
    }
    pass.session = new Session(open, serving, next, served);
  }

  boolean reserved(NextCluster coming) {
    return coming.recreate() && pass.clusters.size() > 1;
  }

  private Cluster settled(Cluster cluster) {
    NextCluster coming = next;
    if (coming != null && coming.number() == cluster.number()) {
      return sized(cluster, coming.version())
          .withState(reserved(coming) ? ClusterState.RESERVED : ClusterState.UP);
    }
    return open.stream()
        .filter(each -> each.number() == cluster.number())
        .findFirst()
        .map(each -> sized(cluster, each.version()))
        .orElseGet(() -> cluster.withState(ClusterState.RETIRED));
  }

  /** On demand it only grows while it has jobs, since any TaskManager may hold their tasks. */
  private Cluster sized(Cluster cluster, Version version) {
    RevisionView revision = pass.seen.revisions().get(version.revision());
    if (revision == null) {
      return cluster;
    }
    if (!revision.onDemand()) {
      return cluster.withTaskManagers(revision.taskManagers());
    }
    boolean awaitsAll =
        Objects.equals(serving, cluster.number())
            || (next != null && next.number() == cluster.number());
    long slots =
        hostedJobs.stream()
            .mapToLong(
                job ->
                    (awaitsAll ? job.assignments().stream() : job.assignmentsOn(cluster.number()))
                        .mapToInt(assignment -> Objects.requireNonNullElse(assignment.slots(), 1))
                        .max()
                        .orElse(0))
            .sum();
    int each = revision.slots() / revision.taskManagers();
    int needed = (int) Math.min(Scale.MAX_PARALLELISM, Math.max(1, (slots + each - 1) / each));
    boolean empty =
        slots == 0
            && pass.seen.cluster(cluster.number()).flink() instanceof FlinkView.Overview idle
            && idle.runningJobs() == 0;
    return cluster.withTaskManagers(
        empty ? needed : Math.max(needed, Objects.requireNonNullElse(cluster.taskManagers(), 1)));
  }
}
