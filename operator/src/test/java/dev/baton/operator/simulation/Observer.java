package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.api.status.Sweep;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import dev.baton.operator.observation.SweeperView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the operator knows: caches that lag but never go backwards, polls, and live reads. */
final class Observer {
  /** A pod or a workload as the cache has it. Only a pod has a {@code view}. */
  private record Cached(Workload owner, PodView view, PodProblem problem, String ended) {}

  private final World world;
  private Resource resource;
  private List<Cached> children = List.of();
  private List<SnapshotView> snapshots = List.of();
  private SweeperView sweeper = SweeperView.UNSEEN;
  private int sweeperNumber;
  private long childrenVersion;
  private long cachedVersion;
  private boolean watchDue;
  private boolean pollDue;
  private final Map<Integer, FlinkView> jobManagers = new HashMap<>();
  private final Map<String, SubmitterState> gates = new HashMap<>();
  private final Map<String, SubmitterView.Silence> silences = new HashMap<>();

  Observer(World world) {
    this.world = world;
  }

  Resource resource() {
    return resource;
  }

  /** A new process lists everything afresh, and has polled nothing. */
  void restart() {
    resource = world.kubernetes.resource();
    children = listChildren();
    snapshots = world.listings.all();
    sweeper = world.sweeper.view;
    sweeperNumber = world.sweeper.number();
    cachedVersion = childrenVersion;
    jobManagers.clear();
    gates.clear();
    silences.clear();
    pollSoon();
    if (world.session != null) {
      world.session.operatorRestarted();
    }
  }

  void resourceChanged(Resource changed) {
    world.time.after(
        lag(),
        () -> {
          if (resource == null || changed.version() > resource.version()) {
            resource = changed;
            pollSoon();
            world.reconciler.passSoon();
          }
        });
  }

  void childrenChanged() {
    childrenVersion++;
    if (!watchDue) {
      watchDue = true;
      world.time.after(0, this::sendWatchEvent);
    }
  }

  private void sendWatchEvent() {
    watchDue = false;
    List<Cached> listed = listChildren();
    List<SnapshotView> seenSnapshots = world.listings.all();
    SweeperView swept = world.sweeper.view;
    int number = world.sweeper.number();
    long version = childrenVersion;
    world.time.after(
        lag(),
        () -> {
          if (version > cachedVersion) {
            cachedVersion = version;
            children = listed;
            snapshots = seenSnapshots;
            sweeper = swept;
            sweeperNumber = number;
            pollSoon();
            world.reconciler.passSoon();
          }
        });
  }

  private List<Cached> listChildren() {
    List<Cached> listed = new ArrayList<>(12);
    for (Pod pod : world.kubernetes.pods) {
      listed.add(new Cached(pod.owner, pod.view(), pod.problem, pod.ended));
    }
    for (Workload workload : world.kubernetes.workloads) {
      listed.add(new Cached(workload, null, workload.refusal, workload.ended));
    }
    return listed;
  }

  /** The real operator polls all the time. Only a poll that follows a change can differ. */
  void pollSoon() {
    if (!pollDue) {
      pollDue = true;
      world.time.after(lag(), this::poll);
    }
  }

  private void poll() {
    pollDue = false;
    if (resource == null || world.reconciler.down()) {
      return;
    }
    if (world.session != null) {
      world.session.passSoon();
    }
    boolean news = jobManagers.keySet().removeIf(number -> !watched(number));
    for (Cluster cluster : resource.status().clusters()) {
      if (watched(cluster.number()) && !skipsPoll()) {
        PodView jobManager = cachedJobManager(world.flinkCluster(cluster.number()));
        Run run = resource.status().current();
        if (jobManager != null || (run != null && run.attempt().cluster() == cluster.number())) {
          news |= pollJobManager(cluster.number(), jobManager == null ? null : reach(jobManager));
        }
      }
    }
    for (Cached child : children) {
      PodView view = child.view();
      if (view != null && view.address() != null && view.role() == Role.SUBMITTER && !skipsPoll()) {
        news |= pollSubmitter(view, reach(view));
      }
    }
    if (news) {
      world.reconciler.passSoon();
    }
  }

  private boolean skipsPoll() {
    boolean skips = world.faults.now(10);
    if (skips) {
      pollSoon();
    }
    return skips;
  }

  private PodView cachedJobManager(int cluster) {
    for (Cached child : children) {
      PodView view = child.view();
      if (view != null
          && view.address() != null
          && view.role() == Role.JOB_MANAGER
          && child.owner().cluster == cluster) {
        return view;
      }
    }
    return null;
  }

  private Pod reach(PodView view) {
    Pod pod = world.kubernetes.pod(view.uid());
    return pod != null && pod.answers() && !world.faults.operatorCutOff ? pod : null;
  }

  private boolean watched(int number) {
    Cluster cluster = resource.status().cluster(number).orElse(null);
    Run run = resource.status().current();
    boolean unfenced =
        run != null
            && run.attempt().cluster() == number
            && run.end() != null
            && !run.end().fenced();
    return cluster != null && (cluster.state() == ClusterState.UP || unfenced);
  }

  private boolean pollJobManager(int cluster, Pod pod) {
    FlinkView last = jobManagers.get(cluster);
    FlinkView view;
    if (pod == null) {
      view =
          last instanceof FlinkView.Silent
              ? last
              : new FlinkView.Silent(world.time.instant(), "no answer");
    } else {
      Run run = resource.status().current();
      Candidate candidate = resource.status().candidate();
      boolean hosts =
          run != null
              && run.attempt().cluster() == cluster
              && (candidate == null || candidate.attempt().cluster() != cluster);
      Stop stop = hosts && run.end() == null ? run.stop() : null;
      boolean triggered = stop != null && stop.underWay() && stop.method() != StopMethod.CANCEL;
      view =
          pod.jobManager.view(
              hosts ? run.attempt().jobId() : null,
              triggered ? stop.triggerId() : null,
              world.kubernetes.pods(Role.TASK_MANAGER, pod.cluster));
      if (view instanceof FlinkView.KnownJob job && last instanceof FlinkView.KnownJob known) {
        view = hurried(job, known);
      }
      SnapshotOperation take =
          resource.status().snapshots() == null ? null : resource.status().snapshots().take();
      if (view instanceof FlinkView.KnownJob job && take != null && take.underWay()) {
        FlinkView.Trigger before =
            last instanceof FlinkView.KnownJob known ? known.details().requested() : null;
        view =
            job.withDetails(
                job.details()
                    .withRequested(
                        pod.jobManager
                            .trigger(take.triggerId())
                            .following(before, world.time.instant())));
      }
    }
    jobManagers.put(cluster, view);
    return !view.equals(last);
  }

  /** To keep the downtime short, the end of a stop is reported with the older statistics. */
  private static FlinkView hurried(FlinkView.KnownJob job, FlinkView.KnownJob known) {
    if (job.trigger() != null && job.trigger().state() == FlinkView.Trigger.State.SUCCEEDED) {
      return known.withTrigger(job.trigger()).withDetails(job.details());
    }
    if (!job.state().startsWith("CANCEL")) {
      return job;
    }
    return new FlinkView.KnownJob(
        job.jobId(),
        job.state(),
        false,
        known.checkpointId(),
        false,
        known.savepoint(),
        job.failure(),
        job.trigger(),
        job.taskManagers(),
        job.details());
  }

  private boolean pollSubmitter(PodView view, Pod pod) {
    if (pod != null) {
      SubmitterState gate = pod.submitter.state();
      silences.remove(view.uid());
      return !gate.equals(gates.put(view.uid(), gate));
    }
    gates.remove(view.uid());
    SubmitterView.Silence silence = new SubmitterView.Silence(world.time.instant(), "no answer");
    return silences.putIfAbsent(view.uid(), silence) == null;
  }

  private long lag() {
    return world.faults.now(4) ? world.time.between(0, 20 * SECOND) : world.time.between(1, 60);
  }

  Intent intent() {
    return resource.spec().intent(resource.uid(), resource.deletedAt(), resource.status());
  }

  Observation observe(Intent intent) {
    FlinkDeploymentStatus status = resource.status();
    Map<Integer, ClusterView> clusters = new HashMap<>(4);
    for (Cluster cluster : status.clusters()) {
      clusters.put(
          cluster.number(),
          cluster(
              cluster.number(),
              cluster.state(),
              jobManagers.get(cluster.number()),
              cluster.host() == null ? null : world.session.view(cluster.host())));
    }
    Map<Integer, SubmitterView> submitters = new HashMap<>(4);
    Map<String, RevisionView> revisions = new HashMap<>(8);
    if (resource.spec().valid()) {
      revisions.put(resource.spec().program.revision(), resource.spec().program.view());
    }
    Run run = status.current();
    if (run != null) {
      if (Decision.submitters(status, world.time.instant()).contains(run.attempt())) {
        submitters.put(
            run.attempt().number(), submitter(run.attempt(), run.launch().submitterPod()));
      }
      addRevision(revisions, run.attempt());
    }
    Candidate candidate = status.candidate();
    if (candidate != null) {
      Attempt attempt = candidate.attempt();
      submitters.put(attempt.number(), submitter(attempt, candidate.submitterPod()));
      addRevision(revisions, attempt);
    }
    if (status.fallback() != null) {
      addRevision(revisions, status.fallback().run().attempt());
    }
    int highest = 0;
    boolean leftovers = false;
    for (Cached child : children) {
      leftovers |= world.earlier(child.owner().cluster);
      if (child.view() == null
          && !world.earlier(child.owner().cluster)
          && child.owner().role != Role.SUBMITTER
          && world.session == null) {
        highest = Math.max(highest, child.owner().cluster);
      }
    }
    boolean noPods =
        resource.deletedAt() != null
            && world.kubernetes.pods.stream()
                .allMatch(p -> world.earlier(p.cluster) || SessionCluster.owns(p.cluster));
    return new Observation(
        clusters,
        submitters,
        revisions,
        leftovers ? leftovers() : Observation.Leftovers.NONE,
        highest,
        noPods,
        world.session == null ? SessionRole.NONE : world.session.hosts(),
        snapshotsView(intent, status));
  }

  private SnapshotsView snapshotsView(Intent intent, FlinkDeploymentStatus status) {
    String named = intent.policy().restoring().snapshotName();
    Sweep sweep = status.retention() == null ? null : status.retention().sweep();
    return new SnapshotsView(
        snapshots,
        snapshots.stream().filter(each -> each.name().equals(named)).findFirst().orElse(null),
        Set.of(),
        world.session == null || world.session.hosts().serving() != null,
        sweep == null
            ? SweeperView.UNSEEN
            : sweep.over()
                ? new SweeperView(List.of(), null, null, world.sweeper.gone())
                : sweep.number() == sweeperNumber ? sweeper : SweeperView.UNSEEN);
  }

  ClusterView cluster(int number, ClusterState state, FlinkView flink, ClusterView.HostView host) {
    List<PodView> pods = new ArrayList<>(4);
    PodProblem problem = null;
    for (Cached child : children) {
      if (child.owner().cluster != number) {
        continue;
      }
      if (child.view() != null) {
        pods.add(child.view());
      }
      if (child.problem() != null && (problem == null || moreTelling(child.problem(), problem))) {
        problem = child.problem();
      }
    }
    return state == ClusterState.RETIRED
        ? new ClusterView(pods, flink, pods.isEmpty() && world.kubernetes.gone(number), null, host)
        : new ClusterView(pods, flink, false, problem, host);
  }

  private static boolean moreTelling(PodProblem one, PodProblem other) {
    int order = one.kind().compareTo(other.kind());
    return order != 0 ? order < 0 : !one.oldPodsInTheWay();
  }

  private SubmitterView submitter(Attempt attempt, String boundPod) {
    PodView pod = null;
    String ended = null;
    for (Cached child : children) {
      if (child.owner().attemptNumber() != attempt.number()) {
        continue;
      }
      if (child.view() == null) {
        ended = ended != null ? ended : child.ended();
      } else if (boundPod == null || boundPod.equals(child.view().uid())) {
        pod = child.view();
        ended = child.ended();
      }
    }
    if (pod == null || pod.process() == null) {
      return new SubmitterView(pod == null ? null : pod.uid(), ended, null, null);
    }
    return new SubmitterView(pod.uid(), ended, gates.get(pod.uid()), silences.get(pod.uid()));
  }

  private void addRevision(Map<String, RevisionView> revisions, Attempt attempt) {
    Spec record = world.kubernetes.revisions.get(attempt.version().revision());
    if (record != null) {
      revisions.put(attempt.version().revision(), record.program.view());
    }
  }

  private Observation.Leftovers leftovers() {
    List<String> workloads = new ArrayList<>();
    List<PodView> pods = new ArrayList<>();
    for (Cached child : children) {
      if (world.earlier(child.owner().cluster) && child.view() == null) {
        workloads.add(child.owner().name);
      } else if (world.earlier(child.owner().cluster)) {
        pods.add(child.view());
      }
    }
    return new Observation.Leftovers(workloads, pods);
  }
}
