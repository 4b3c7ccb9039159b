package dev.baton.operator.decide.session;

import dev.baton.api.config.Scale;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.Session;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.Crashes;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.draft.SessionDraft;
import dev.baton.operator.decide.hosting.MoveObstacles;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole.Activity;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.util.List;
import java.util.Objects;

/** Says when a session's clusters are closed, and what state and size each of them has. */
public final class SessionClusters {
  private SessionClusters() {}

  /** Closes the clusters that are lost, and forgets those that have gone. */
  public static void track(Draft draft) {
    SessionDraft session = draft.session();
    for (OpenCluster cluster : session.open()) {
      ClusterView view = draft.observed().cluster(cluster.number());
      // A JobManager that has forgotten its jobs cannot cancel them, so its whole cluster has to
      // go.
      if (!view.remembers(cluster.jobManagerProcess())
          || JobManagers.isGoneForGood(draft, view)
          || JobManagers.isCutOffAlone(draft, view)) {
        session.close(cluster);
        Retries.recordCrash(
            draft,
            cluster.since(),
            Reason.CLUSTER_LOST,
            "The JobManager of cluster "
                + cluster.number()
                + " was deleted, has restarted or is cut off, so the cluster is replaced."
                + Crashes.suffix(draft, view.jobManagers()));
      }
    }
    if (session.serving().isEmpty()) {
      session.stopServing();
    }
    draft.clusters().forgetGone(cluster -> false);
  }

  /** Whether no cluster was lost, and it is too early to say how one of them is doing. */
  public static boolean tooLittleIsKnown(Draft draft) {
    List<OpenCluster> open = draft.session().open();
    return open.stream().anyMatch(cluster -> tooEarlyToJudge(draft, cluster))
        && open.equals(stored(draft).open());
  }

  /** Whether the JobManager has not been polled yet, or has missed only a few polls. */
  public static boolean tooEarlyToJudge(Draft draft, OpenCluster cluster) {
    FlinkView flink = draft.observed().cluster(cluster.number()).flink();
    return flink == null
        || (flink instanceof FlinkView.Silent silent
            && !draft.elapsed(silent.since(), Timeouts.SHORT_OUTAGE));
  }

  /** The jobs that have yet to leave the clusters that do not serve. */
  public static List<HostedJob> jobsToMove(Draft draft) {
    SessionDraft session = draft.session();
    return session.jobs().stream()
        .filter(
            job ->
                session.open().stream()
                    .anyMatch(
                        cluster ->
                            !session.serves(cluster.number()) && job.occupies(cluster.number())))
        .toList();
  }

  /** Jobs that were submitted by hand cannot be moved, so their cluster stays for them. */
  public static boolean keptForUnmanagedJobs(Draft draft, OpenCluster cluster) {
    return draft.policy().deletion().blockOnUnmanagedJobs()
        && MoveObstacles.hasUnmanagedJobs(draft, cluster);
  }

  static boolean servesUnmanagedJobs(Draft draft) {
    return draft.session().serving().filter(each -> keptForUnmanagedJobs(draft, each)).isPresent();
  }

  static List<HostedJob> batchJobs(Draft draft) {
    return draft.session().jobs().stream()
        .filter(job -> job.activity() == Activity.RUNS_BATCH)
        .toList();
  }

  /**
   * Makes the clusters follow what the steps have done. Doing so a second time changes nothing.
   *
   * <p>A cluster that is to be recreated serves for as long as it has to stay anyway, so that the
   * other jobs are not down meanwhile. It has to stay while a batch job or its main() runs, or a
   * job that was submitted by hand.
   */
  public static void update(Draft draft) {
    SessionDraft session = draft.session();
    if (session.next().exists() && session.next().recreate()) {
      if (session.serving().isPresent()
          && batchJobs(draft).isEmpty()
          && !servesUnmanagedJobs(draft)) {
        session.stopServing();
        session.next().unblock();
      }
    } else if (session.serving().isEmpty() && !session.open().isEmpty()) {
      session.serveFrom(session.open().get(0));
    }
    session.open().forEach(cluster -> closeIfVacated(draft, cluster));
    if (session.open().size() == 1) {
      session.serving().ifPresent(session::markServed);
    }
    updateStatesAndSizes(draft);
  }

  /** Retires the clusters that are neither next nor open, and gives the others their size. */
  public static void updateStatesAndSizes(Draft draft) {
    draft.clusters().updateStates(cluster -> wantedState(draft, cluster));
    NewCluster next = draft.session().next();
    if (next.exists()) {
      resize(draft, next.cluster(), next.goal().version(), true);
    }
    for (OpenCluster open : draft.session().open()) {
      resize(draft, open.number(), open.version(), draft.session().serves(open.number()));
    }
    if (StartUp.hasJustBeenGivenPods(draft)) {
      draft.newCluster().unblock();
    }
  }

  private static void closeIfVacated(Draft draft, OpenCluster cluster) {
    SessionDraft session = draft.session();
    // Until the stored status shows that it no longer serves, a job may be on its way there.
    if (session.serves(cluster.number())
        || Objects.equals(stored(draft).serving(), cluster.number())
        || keptForUnmanagedJobs(draft, cluster)
        || session.jobs().stream().anyMatch(job -> job.occupies(cluster.number()))) {
      return;
    }
    session.close(cluster);
    if (runningJobs(draft, cluster) > 0) {
      draft.warn(
          "JobsDropped",
          "Cluster "
              + cluster.number()
              + " ends with "
              + runningJobs(draft, cluster)
              + " jobs that no FlinkSessionJob stands for.");
    }
  }

  private static ClusterState wantedState(Draft draft, Cluster cluster) {
    NewCluster next = draft.session().next();
    if (next.exists() && next.cluster() == cluster.number()) {
      return StartUp.stateOfNewCluster(draft);
    }
    return draft.session().open().stream().anyMatch(open -> open.number() == cluster.number())
        ? cluster.state()
        : ClusterState.RETIRED;
  }

  /**
   * A cluster that is sized on demand never shrinks while it has jobs, since any TaskManager may
   * hold their tasks. It has at least one TaskManager, and gets none for jobs that were submitted
   * by hand.
   */
  private static void resize(Draft draft, int number, Version version, boolean takesAllJobs) {
    RevisionView revision = draft.revision(version);
    Cluster cluster = draft.clusters().find(number).orElse(null);
    if (revision == null || cluster == null) {
      return;
    }
    if (!revision.onDemand()) {
      draft.clusters().resize(number, revision.taskManagers());
      return;
    }
    long slots =
        draft.session().jobs().stream()
            .mapToLong(job -> takesAllJobs ? job.slots() : job.slotsOn(cluster.number()))
            .sum();
    int needed = (int) Math.min(Scale.MAX_PARALLELISM, revision.fewestTaskManagersWith(slots));
    boolean empty =
        slots == 0
            && draft.observed().cluster(cluster.number()).flink()
                instanceof FlinkView.Overview overview
            && overview.runningJobs() == 0;
    int present = Objects.requireNonNullElse(cluster.taskManagers(), 1);
    draft.clusters().resize(number, empty ? needed : Math.max(needed, present));
  }

  private static int runningJobs(Draft draft, OpenCluster cluster) {
    return draft.observed().cluster(cluster.number()).flink() instanceof FlinkView.Overview overview
        ? overview.runningJobs()
        : 0;
  }

  private static Session stored(Draft draft) {
    return Objects.requireNonNullElse(draft.stored().session(), Session.NEW);
  }
}
