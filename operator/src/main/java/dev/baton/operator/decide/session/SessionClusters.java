package dev.baton.operator.decide.session;

import dev.baton.api.config.Scale;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.Session;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Retries;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session's clusters during one decision. A cluster is <em>next</em> while it comes up, and
 * <em>open</em> while it may hold jobs. One open cluster <em>serves</em>: all jobs belong on it.
 */
final class SessionClusters {
  private final Draft draft;
  private final List<HostedJob> jobs;
  private final List<OpenCluster> open;
  private @Nullable Integer serving;
  private @Nullable NextCluster next;
  private @Nullable Version served;

  private SessionClusters(Draft draft, List<HostedJob> jobs, Session session) {
    this.draft = draft;
    this.jobs = jobs;
    open = new ArrayList<>(session.open());
    serving = session.serving();
    next = session.next();
    served = session.served();
  }

  /** Reads the session from status, and learns what has become of its clusters. */
  static SessionClusters track(Draft draft) {
    Session session = Objects.requireNonNullElse(draft.session(), Session.NEW);
    draft.recordSession(session);
    List<HostedJob> jobs = ((SessionRole.SessionCluster) draft.observed().sessionRole()).jobs();
    SessionClusters clusters = new SessionClusters(draft, jobs, session);
    clusters.closeLost();
    draft.forgetGoneClusters(cluster -> false);
    return clusters;
  }

  /**
   * A JobManager that has forgotten its jobs cannot cancel them, so its whole cluster has to go.
   */
  private void closeLost() {
    for (OpenCluster cluster : List.copyOf(open)) {
      ClusterView view = draft.observed().cluster(cluster.number());
      if (!view.remembers(cluster.jobManagerProcess()) || JobManagers.goneForGood(draft, view)) {
        open.remove(cluster);
        Retries.recordCrash(
            draft,
            cluster.since(),
            Reason.CLUSTER_LOST,
            "The JobManager of cluster "
                + cluster.number()
                + " was deleted or has restarted, so the cluster is replaced.");
      }
    }
    if (serving().isEmpty()) {
      stopServing();
    }
  }

  List<HostedJob> jobs() {
    return jobs;
  }

  /** The open clusters, the oldest first. */
  List<OpenCluster> open() {
    return List.copyOf(open);
  }

  Optional<OpenCluster> serving() {
    return open.stream().filter(this::serves).findFirst();
  }

  @Nullable NextCluster next() {
    return next;
  }

  /** The last version that served, to which a recovery returns. */
  @Nullable Version served() {
    return served;
  }

  void serveFrom(OpenCluster cluster) {
    serving = cluster.number();
  }

  /** While no cluster serves, the jobs stop with their state and wait. */
  void stopServing() {
    serving = null;
  }

  void recordNext(NextCluster cluster) {
    next = cluster;
  }

  void dropNext() {
    next = null;
  }

  /** Opens the cluster that has come up, and lets it serve. */
  void openNext(NextCluster cluster, String jobManagerProcess) {
    open.add(new OpenCluster(cluster.number(), cluster.version(), jobManagerProcess, draft.now()));
    serving = cluster.number();
    next = null;
  }

  /** Gives an open cluster another version that differs only in its number of TaskManagers. */
  void changeInPlace(OpenCluster cluster, Version version) {
    open.set(
        open.indexOf(cluster),
        new OpenCluster(cluster.number(), version, cluster.jobManagerProcess(), cluster.since()));
    served = version;
  }

  void closeAll() {
    open.clear();
  }

  /** Closes the clusters that all jobs have left. */
  void closeVacated() {
    Session stored = draft.stored().session();
    for (OpenCluster cluster : List.copyOf(open)) {
      // Until the stored status shows that it no longer serves, a job may be on its way there.
      boolean serves =
          serves(cluster) || (stored != null && Objects.equals(stored.serving(), cluster.number()));
      if (!serves
          && !keptForUnmanagedJobs(cluster)
          && jobs.stream().noneMatch(job -> job.occupies(cluster.number()))) {
        open.remove(cluster);
        if (runningJobs(cluster) > 0) {
          draft.warn(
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

  /** The jobs that have yet to leave the clusters that do not serve. */
  List<HostedJob> jobsToMove() {
    return jobs.stream()
        .filter(
            job ->
                open.stream()
                    .anyMatch(cluster -> !serves(cluster) && job.occupies(cluster.number())))
        .toList();
  }

  /** Jobs that were submitted by hand cannot be moved, so their cluster stays for them. */
  boolean keptForUnmanagedJobs(OpenCluster cluster) {
    return draft.policy().deletion().blockOnUnmanagedJobs()
        && runningJobs(cluster)
            > jobs.stream()
                .filter(job -> job.assignmentsOn(cluster.number()).findAny().isPresent())
                .count();
  }

  /** Whether the JobManager has not been polled yet, or has missed only a few polls. */
  boolean tooEarlyToJudge(OpenCluster cluster) {
    FlinkView flink = draft.observed().cluster(cluster.number()).flink();
    return flink == null
        || (flink instanceof FlinkView.Silent silent
            && !draft.elapsed(silent.since(), Timeouts.SHORT_OUTAGE));
  }

  /** Whether the cluster gets no pods until the old one has gone. */
  boolean isReserved(NextCluster cluster) {
    return cluster.recreate() && draft.clusters().size() > 1;
  }

  /** Gives each cluster its state and size, and writes the session to the draft. */
  void store() {
    draft.changeClusters(this::withStateAndSize);
    NextCluster coming = next;
    if (coming != null && StartUp.wasReserved(draft, coming.number()) && !isReserved(coming)) {
      next = coming.restartedAt(draft.now(), coming.recreate());
    }
    draft.recordSession(new Session(open, serving, next, served));
  }

  private boolean serves(OpenCluster cluster) {
    return Objects.equals(serving, cluster.number());
  }

  private int runningJobs(OpenCluster cluster) {
    return draft.observed().cluster(cluster.number()).flink() instanceof FlinkView.Overview overview
        ? overview.runningJobs()
        : 0;
  }

  private Cluster withStateAndSize(Cluster cluster) {
    NextCluster coming = next;
    if (coming != null && coming.number() == cluster.number()) {
      return sized(cluster, coming.version())
          .withState(isReserved(coming) ? ClusterState.RESERVED : ClusterState.UP);
    }
    return open.stream()
        .filter(each -> each.number() == cluster.number())
        .findFirst()
        .map(each -> sized(cluster, each.version()))
        .orElseGet(() -> cluster.withState(ClusterState.RETIRED));
  }

  /**
   * A cluster that is sized on demand never shrinks while it has jobs, since any TaskManager may
   * hold their tasks.
   */
  private Cluster sized(Cluster cluster, Version version) {
    RevisionView revision = draft.revision(version);
    if (revision == null) {
      return cluster;
    }
    if (!revision.onDemand()) {
      return cluster.withTaskManagers(revision.taskManagers());
    }
    boolean takesAllJobs =
        Objects.equals(serving, cluster.number())
            || (next != null && next.number() == cluster.number());
    long slots =
        jobs.stream()
            .mapToLong(
                job ->
                    (takesAllJobs
                            ? job.assignments().stream()
                            : job.assignmentsOn(cluster.number()))
                        .mapToInt(assignment -> Objects.requireNonNullElse(assignment.slots(), 1))
                        .max()
                        .orElse(0))
            .sum();
    int each = revision.slotsPerTaskManager();
    int needed = (int) Math.min(Scale.MAX_PARALLELISM, Math.max(1, (slots + each - 1) / each));
    boolean empty =
        slots == 0
            && draft.observed().cluster(cluster.number()).flink()
                instanceof FlinkView.Overview overview
            && overview.runningJobs() == 0;
    return cluster.withTaskManagers(
        empty ? needed : Math.max(needed, Objects.requireNonNullElse(cluster.taskManagers(), 1)));
  }
}
