package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.config.SharedMounts;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.frozen.BothDeciders;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.simulation.Program.Flaw;
import dev.baton.operator.simulation.Violation.Promise;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The job's session: a second resource, with its own user and passes of the same decision. */
final class SessionCluster {

  /**
   * A session's clusters are numbered from a multiple of this, to tell them from the job's berths.
   */
  static final int BASE = 1000;

  private static final List<Flaw> FLAWS =
      List.of(Flaw.BAD_IMAGE, Flaw.JOB_MANAGER_CRASHES, Flaw.FAILS_AT_START);

  private final World world;
  private final Map<String, Program> revisions = new HashMap<>();
  private final Map<Integer, FlinkView> silences = new HashMap<>();

  /** Counts the resources of this name; each has its own UID. */
  private int incarnation;

  /** Whether it has ever been deleted or recreated, which stops its job. */
  boolean everWithdrawn;

  private Spec spec;
  private FlinkDeploymentStatus status;
  private Instant deletedAt;
  private boolean passDue;
  private long passes;

  /** What the job's passes read, as of the session's last. Null until it has had one. */
  private FlinkDeploymentStatus posted;

  private Map<Integer, List<PodView>> postedPods = Map.of();

  SessionCluster(World world) {
    this.world = world;
  }

  static boolean owns(int cluster) {
    return cluster >= BASE;
  }

  static int number(SessionClusterRef host) {
    return Integer.parseInt(host.uid()) * BASE + host.cluster();
  }

  // The user

  void edit() {
    Timeline time = world.time;
    // A job that cannot be stopped in time is lost with its session, which no mere edit may cause.
    if (status != null && !world.faults.editsOnly && time.percent(14)) {
      time.tell("user", "deletes the session");
      everWithdrawn = true;
      deletedAt = Objects.requireNonNullElse(deletedAt, time.instant());
      passSoon();
    } else {
      apply(
          time.percent(35) ? time.oneOf(FLAWS) : Flaw.NONE,
          time.percent(25) ? UpgradeStrategy.RECREATE : UpgradeStrategy.AUTO);
    }
  }

  /** Leaves a sound session in place. Returns false while an earlier one is still being deleted. */
  boolean mend() {
    if (status == null || (deletedAt == null && !spec.program.sound())) {
      apply(Flaw.NONE, UpgradeStrategy.AUTO);
    }
    return deletedAt == null;
  }

  private void apply(Flaw flaw, UpgradeStrategy strategy) {
    if (status == null) {
      incarnation++;
      status = FlinkDeploymentStatus.NEW;
      spec = new Spec();
    }
    spec = spec.next();
    spec.strategy = strategy;
    everWithdrawn |= strategy == UpgradeStrategy.RECREATE;
    spec.program =
        new Program("s" + revisions.size(), flaw, Program.Kind.STREAMING, 0, Program.Volume.USUAL);
    revisions.put(spec.program.revision(), spec.program);
    world.time.tell("user", "applies to the session {}", spec);
    passSoon();
  }

  /** Whether its spec is in place on one cluster. */
  boolean ready() {
    return status != null
        && status.ready()
        && status.observedGeneration() == spec.generation
        && status.clusters().size() == 1;
  }

  /** Whether it has given up on its spec, so that only another edit helps. */
  boolean givenUp() {
    return status != null
        && status.observedGeneration() == spec.generation
        && status.upgradeFailure() != null
        && status.upgradeFailure().retryAt() == null;
  }

  boolean leftPodsBehind() {
    return world.kubernetes.pods.stream()
        .anyMatch(
            pod -> owns(pod.cluster) && (status == null || pod.cluster / BASE != incarnation));
  }

  /** What its conditions say. */
  String message() {
    return status == null || status.conditions().isEmpty()
        ? ""
        : status.conditions().get(0).message();
  }

  void retry() {
    apply(Flaw.NONE, UpgradeStrategy.AUTO);
  }

  // What the job sees

  boolean unheardOf() {
    return status != null && posted == null;
  }

  void operatorRestarted() {
    posted = null;
    postedPods = Map.of();
    silences.clear();
    passSoon();
  }

  SessionRole.SessionJob hosts() {
    Session session = posted == null || posted.session() == null ? Session.NEW : posted.session();
    List<SessionClusterRef> open =
        session.open().stream()
            .map(
                cluster ->
                    new SessionClusterRef(
                        String.valueOf(incarnation),
                        cluster.number(),
                        cluster.version().revision()))
            .toList();
    return new SessionRole.SessionJob(
        open.stream()
            .filter(host -> Objects.equals(session.serving(), host.cluster()))
            .findFirst()
            .orElse(null),
        open,
        "The session has no cluster.");
  }

  ClusterView.HostView view(SessionClusterRef host) {
    boolean recorded =
        status != null
            && host.uid().equals(String.valueOf(incarnation))
            && status.cluster(host.cluster()).isPresent();
    return new ClusterView.HostView(
        postedPods.getOrDefault(number(host), List.of()),
        !recorded && world.kubernetes.gone(number(host)));
  }

  // The operator

  void passSoon() {
    if (!passDue && status != null) {
      passDue = true;
      world.time.after(
          world.time.between(1, world.faults.now(3) ? 5 * SECOND : 80),
          () -> {
            passDue = false;
            pass();
          });
    }
  }

  private void pass() {
    if (status == null || world.reconciler.down()) {
      return;
    }
    long thisPass = ++passes;
    Intent intent = spec.intent(String.valueOf(incarnation), deletedAt, status);
    Observation seen = observe();
    Instant now = world.time.instant();
    Decision decision = BothDeciders.decide(intent, status, seen, now);
    if (decision.status().equals(status)) {
      if (world.time.percent(15)) {
        world.promises.checkWakeUp(intent, seen, now, decision);
      }
    } else if (world.faults.statusForbidden) {
      world.time.after(10 * SECOND, this::passSoon);
      return;
    } else {
      status = decision.status();
      world.reconciler.writes++;
      Chronicle.sessionWritten(world, decision);
      passSoon();
    }
    if (world.reconciler.dies()) {
      return;
    }
    post(seen);
    decision.actions().forEach(world.reconciler::deletePod);
    setChildren(decision.children());
    if (decision.wakeAt() != null) {
      world.time.after(
          decision.wakeAt().toEpochMilli() - world.time.now(),
          () -> {
            if (passes == thisPass) {
              pass();
            }
          });
    }
  }

  private Observation observe() {
    Map<Integer, ClusterView> clusters = new HashMap<>();
    for (Cluster cluster : status.clusters()) {
      int number = incarnation * BASE + cluster.number();
      clusters.put(
          cluster.number(), world.observer.cluster(number, cluster.state(), poll(number), null));
    }
    Map<String, RevisionView> views = new HashMap<>();
    revisions
        .keySet()
        .forEach(
            id ->
                views.put(
                    id,
                    new RevisionView(
                        Program.SLOTS,
                        null,
                        List.of("spec.image"),
                        1,
                        1,
                        true,
                        id,
                        SharedMounts.UNKNOWN)));
    Resource job = world.observer.resource();
    List<SessionRole.HostedJob> hostedJobs =
        job == null || world.kubernetes.resourceRemoved
            ? List.of()
            : List.of(
                SessionRole.HostedJob.of(
                    "job",
                    String.valueOf(incarnation),
                    job.status(),
                    job.spec().lostNodePolicy == LostNodePolicy.WAIT));
    boolean noPods =
        deletedAt != null
            && status.clusters().stream()
                .allMatch(cluster -> world.kubernetes.gone(incarnation * BASE + cluster.number()));
    return new Observation(
        clusters,
        Map.of(),
        views,
        Observation.Leftovers.NONE,
        0,
        noPods,
        new SessionRole.SessionCluster(hostedJobs),
        null);
  }

  private FlinkView poll(int number) {
    JobManager jobManager = world.faults.operatorCutOff ? null : world.flink.reach(number);
    if (jobManager == null) {
      return silences.computeIfAbsent(
          number, key -> new FlinkView.Silent(world.time.instant(), "no answer"));
    }
    silences.remove(number);
    return jobManager.view(null, null, world.kubernetes.pods(Role.TASK_MANAGER, number));
  }

  private void post(Observation seen) {
    Map<Integer, List<PodView>> jobManagers = new HashMap<>();
    seen.clusters()
        .forEach((number, view) -> jobManagers.put(incarnation * BASE + number, view.pods()));
    if (!status.equals(posted) || !jobManagers.equals(postedPods)) {
      posted = status;
      postedPods = jobManagers;
      world.reconciler.passSoon();
    }
  }

  private void setChildren(Children children) {
    Kubernetes kubernetes = world.kubernetes;
    for (Workload set : List.copyOf(kubernetes.workloads)) {
      if (set.cluster / BASE == incarnation
          && (children == Children.REMOVE || status.cluster(set.cluster % BASE).isEmpty())) {
        kubernetes.delete(set);
      }
    }
    if (children == Children.REMOVE) {
      world.time.tell("operator", "drops the session's finalizer");
      world.reached.add(Situation.SESSION_DELETED);
      status = null;
      deletedAt = null;
      operatorRestarted();
      world.reconciler.passSoon();
      return;
    }
    for (Cluster cluster : status.clusters()) {
      int number = incarnation * BASE + cluster.number();
      boolean up = cluster.state() == ClusterState.UP;
      for (Role role : List.of(Role.JOB_MANAGER, Role.TASK_MANAGER)) {
        Workload set = kubernetes.workload(role, number, -1);
        if (set == null
            && children == Children.MAINTAIN
            && cluster.state() != ClusterState.RETIRED) {
          set = new Workload(role, number, revisions.get(cluster.revision()), null);
          set.up = up;
          kubernetes.create(set);
        } else if (set != null && set.up != up) {
          kubernetes.scale(set, up);
        } else if (set != null) {
          kubernetes.addSpares(set, cluster.spares());
        }
      }
    }
  }

  /** P5 for the session's own pods. */
  void checkPods() {
    int first = 0;
    int second = 0;
    for (Pod pod : world.kubernetes.pods) {
      if (status == null || pod.cluster / BASE != incarnation) {
        continue;
      }
      first = first == 0 ? pod.cluster : first;
      second = second == 0 && pod.cluster != first ? pod.cluster : second;
      if ((pod.cluster != first && pod.cluster != second)
          || status.cluster(pod.cluster % BASE).isEmpty()) {
        throw new Violation(
            Promise.BOUNDED, "the session has too many pods: " + world.kubernetes.pods);
      }
    }
  }
}
