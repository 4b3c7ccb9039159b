package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.AutoscalerPolicy;
import dev.baton.api.config.Policy;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.config.RolloutPolicy;
import dev.baton.api.config.SharedMounts;
import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.migration.ApacheJob;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.autoscale.LoadHistory;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.Constraints;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.NodeState;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.observation.PodViews;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A world that a test sets by hand. Every change is followed by passes until status settles. */
final class Scene {
  static final Policy DEFAULT_POLICY = PolicySettings.NONE.policy();
  static final RevisionView.TaskManagerSize TASK_MANAGER =
      new RevisionView.TaskManagerSize(1, 1L << 30);
  static final String SAVEPOINT = "/savepoints/final";

  UpgradeMode mode = UpgradeMode.SAVEPOINT;
  UpgradeStrategy strategy = UpgradeStrategy.AUTO;
  RestartPolicy restartPolicy;
  String root = "";
  SharedMounts mounts = SharedMounts.UNKNOWN;
  LostNodePolicy lostNodePolicy = LostNodePolicy.REPLACE;
  String initialSavepointPath;
  boolean suspended;
  boolean directories = true;
  boolean highlyAvailable;
  List<String> scalable;
  int slots = 2;
  int registeredSlots = 2;
  boolean replicasSet;
  boolean needsWarmUp;
  SubmitterState.Staging staging;
  Duration stagingTimeout = DEFAULT_POLICY.stagingTimeout();
  SubmitterState.WarmUp warmUp = SubmitterState.WarmUp.DONE;
  boolean mainBusy;
  boolean batch;
  List<String> sources = List.of("stream");
  JobTraits traits = new JobTraits(false, false, false, sources, 1, List.of(), false);
  Policy.Cleanup cleanup = DEFAULT_POLICY.cleanup();
  Policy.Health health = DEFAULT_POLICY.health();
  Policy.Upgrading upgrading = DEFAULT_POLICY.upgrading();
  Policy.Deletion deletion = DEFAULT_POLICY.deletion();
  boolean savepointOnDeletion;
  Policy.Restoring restoring = DEFAULT_POLICY.restoring();
  SnapshotPolicy snapshots = DEFAULT_POLICY.snapshots();

  RolloutPolicy rollout = DEFAULT_POLICY.rollout();
  AutoscalerPolicy autoscaler = DEFAULT_POLICY.autoscaler();
  LoadHistory load;

  /** Whether a standby gets ready as soon as it is recorded. If not, it has no room. */
  boolean standbyStarts;

  SnapshotsView snapshotsView;
  Constraints constraints = Constraints.FREE;
  SessionRole sessionRole = SessionRole.NONE;

  Observation.Leftovers leftovers = Observation.Leftovers.NONE;

  Instant now = Instant.EPOCH;
  FlinkDeploymentStatus status = FlinkDeploymentStatus.NEW;
  Decision decision;
  BiConsumer<FlinkDeploymentStatus, Instant> listener = (stored, at) -> {};
  final List<String> events = new ArrayList<>();
  final List<Action> sent = new ArrayList<>();

  private long generation;
  private String revision;
  private Instant deletedAt;
  private final Map<Integer, ClusterView> clusters = new HashMap<>();
  private final Map<Integer, SubmitterView> submitters = new HashMap<>();
  private final Map<String, RevisionView> revisions = new HashMap<>();

  /** Revision v1 runs on cluster 1, and has completed checkpoint 1. */
  Scene running() {
    apply("v1").candidateIsReady();
    if (directories
        && status.candidate() != null
        && status.candidate().origin().kind() == OriginKind.STORED) {
      storageIsEmpty();
    }
    if (initialSavepointPath != null) {
      storageHas(initialSavepointPath, 0, false);
    }
    return flinkSays("RUNNING", 1L);
  }

  /** Revision v2 has been released on cluster 2 from {@link #SAVEPOINT}. */
  Scene upgraded() {
    return running()
        .apply("v2")
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true)
        .stopsWithSavepoint()
        .storageHas(SAVEPOINT, 2, false);
  }

  Scene apply(String revision) {
    return apply(
        revision,
        new RevisionView(
            2,
            directories ? root + "/savepoints" : null,
            List.of("spec.image"),
            2,
            1,
            !replicasSet,
            revision,
            mounts,
            TASK_MANAGER));
  }

  Scene apply(String id, RevisionView view) {
    revision = id;
    generation++;
    revisions.put(id, view);
    return settle();
  }

  /**
   * A revision that differs from the running one only in its parallelism, with a TaskManager for
   * each.
   */
  Scene scaleTo(int parallelism) {
    return apply(
        "p" + parallelism,
        new RevisionView(
            parallelism,
            "/savepoints",
            List.of("spec.job.parallelism"),
            parallelism,
            parallelism,
            !replicasSet,
            "v1",
            SharedMounts.UNKNOWN,
            TASK_MANAGER));
  }

  Scene detailsAre(FlinkView.JobDetails details) {
    int cluster = status.current().attempt().cluster();
    return sees(cluster, cluster(cluster, job("RUNNING", 1L).withDetails(details)));
  }

  Scene apacheIs(ApacheJob job) {
    constraints = new Constraints(true, job, false, null, List.of());
    return settle();
  }

  Scene delete() {
    deletedAt = now;
    return settle();
  }

  Scene after(Duration duration) {
    now = now.plus(duration);
    return settle();
  }

  Scene sees(int number, ClusterView cluster) {
    clusters.put(number, cluster);
    return settle();
  }

  Scene gone(int cluster) {
    return sees(cluster, new ClusterView(List.of(), null, true, null, null));
  }

  Scene jobManagerIsDeleted() {
    return sees(status.current().attempt().cluster(), ClusterView.UNSEEN);
  }

  Scene candidateIsReady() {
    int cluster = status.candidate().attempt().cluster();
    clusters.put(
        cluster,
        cluster(cluster, new FlinkView.Overview(registeredSlots, registeredSlots, 0, null)));
    return submitterHolds(List.of());
  }

  Scene candidateIsKeptOut(PodProblem.Kind kind, boolean byOldPods) {
    PodProblem problem = new PodProblem(kind, "it does not start", byOldPods);
    return sees(
        status.candidate().attempt().cluster(),
        new ClusterView(List.of(), null, false, problem, null));
  }

  Scene submitterHolds(List<SubmitterState.Answer> answers) {
    holds(status.candidate().attempt().number(), answers);
    return settle();
  }

  List<SubmitterState.Answer> answersOfCandidate() {
    return submitters.get(status.candidate().attempt().number()).state().answers();
  }

  private void holds(int attempt, List<SubmitterState.Answer> answers) {
    SubmitterState.Graph graph =
        directories
            ? new SubmitterState.Graph(
                !batch,
                !batch,
                60_000,
                slots,
                root + "/checkpoints",
                root + "/savepoints",
                "/archive",
                "job",
                slots,
                false,
                scalable,
                needsWarmUp,
                sources,
                traits)
            : new SubmitterState.Graph(
                true, true, 60_000, 2, null, null, null, "job", 2, false, null, false, sources,
                traits);
    String pod = "submitter-" + attempt;
    SubmitterState state =
        new SubmitterState(
            pod,
            SubmitterState.Phase.HOLDING,
            null,
            graph,
            warmUp,
            List.of(),
            answers,
            false,
            mainBusy,
            null,
            staging);
    submitters.put(attempt, new SubmitterView(pod, null, state, null));
  }

  /** What the submitter of the current run says once it has sent the job. */
  Scene mainSays(boolean ended, boolean busy, String leftOut) {
    int attempt = status.current().attempt().number();
    SubmitterState held = submitters.get(attempt).state();
    SubmitterState state =
        new SubmitterState(
            held.pod(),
            SubmitterState.Phase.SUBMITTED,
            null,
            held.graph(),
            warmUp,
            List.of(),
            List.of(),
            ended,
            busy,
            leftOut,
            null);
    submitters.put(attempt, new SubmitterView(held.pod(), null, state, null));
    return settle();
  }

  Scene storageIsEmpty() {
    return answers(null, null, null, List.of());
  }

  Scene answersWith(
      SubmitterState.Found found, List<String> others, SubmitterState.Predecessor predecessor) {
    return hears(
        new SubmitterState.Answer(
            action(Action.Search.class).id(),
            null,
            found,
            null,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            others,
            predecessor,
            null,
            null));
  }

  /** A submitter keeps its earlier answers. */
  private Scene hears(SubmitterState.Answer answer) {
    SubmitterView submitter = submitters.get(status.candidate().attempt().number());
    return submitterHolds(
        Stream.concat(submitter.state().answers().stream(), Stream.of(answer)).toList());
  }

  Scene storageHas(String path, long checkpointId, boolean own) {
    return answers(null, found(path, checkpointId, own), null, List.of());
  }

  /** A checkpoint that was written when the scene began. */
  static SubmitterState.Found found(String path, long checkpointId, boolean own) {
    return new SubmitterState.Found(path, checkpointId, false, own, 0, 1);
  }

  /** Answers the search that the decision asks for. */
  Scene answers(
      String error, SubmitterState.Found found, String archivedState, List<String> unmatched) {
    return hears(answer(action(Action.Search.class).id(), error, found, archivedState, unmatched));
  }

  static SubmitterState.Answer answer(
      String id,
      String error,
      SubmitterState.Found found,
      String archivedState,
      List<String> unmatched) {
    return new SubmitterState.Answer(
        id,
        error,
        found,
        archivedState,
        unmatched,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        null,
        null,
        null);
  }

  Scene opens(SubmitterState.Opening opening) {
    return hears(
        new SubmitterState.Answer(
            action(Action.Search.class).id(),
            null,
            found("/checkpoints/chk-1", 1, true),
            null,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            null,
            null,
            opening));
  }

  Scene queryHasChanged(String path, String change) {
    return hears(
        new SubmitterState.Answer(
            action(Action.Search.class).id(),
            null,
            found(path, 1, true),
            null,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of(change),
            null));
  }

  Scene flinkSays(String state, Long checkpointId) {
    int cluster = status.current().attempt().cluster();
    return sees(cluster, cluster(cluster, job(state, checkpointId)));
  }

  Scene stopsWithSavepoint() {
    return triggerEnds(FlinkView.Trigger.State.SUCCEEDED, SAVEPOINT);
  }

  Scene triggerEnds(FlinkView.Trigger.State result, String detail) {
    Run run = status.current();
    FlinkView.Trigger trigger = new FlinkView.Trigger(run.stop().triggerId(), result, detail);
    int cluster = run.attempt().cluster();
    return sees(cluster, cluster(cluster, job("RUNNING", 1L).withTrigger(trigger)));
  }

  FlinkView.KnownJob job(String state, Long checkpointId) {
    String jobId = status.current().attempt().jobId();
    return new FlinkView.KnownJob(
        jobId,
        state,
        state.equals("RUNNING"),
        checkpointId,
        false,
        null,
        null,
        null,
        null,
        FlinkView.JobDetails.NONE);
  }

  static ClusterView cluster(int number, FlinkView flink, PodView... others) {
    String name = "jm-" + number;
    List<PodView> pods = new ArrayList<>(List.of(others));
    pods.add(PodViews.running(name, Role.JOB_MANAGER, name + "/0"));
    return new ClusterView(pods, flink, false, null, null);
  }

  static PodView onLostNode(Role role, Instant deletionDue) {
    return PodViews.running("lost", role, "lost/0")
        .withNode("b")
        .withDeletionDue(deletionDue)
        .withNodeLost(true);
  }

  /** The one action that the decision asks for. */
  <T extends Action> T action(Class<T> kind) {
    assertThat(decision.actions()).singleElement().isInstanceOf(kind);
    return kind.cast(decision.actions().get(0));
  }

  Scene settle() {
    for (int pass = 0; pass < 10; pass++) {
      answerForStandby();
      Observation seen =
          new Observation(
              highlyAvailable ? withStandbys() : clusters,
              submitters,
              revisions,
              leftovers,
              0,
              false,
              sessionRole,
              snapshotsView,
              constraints,
              load);
      decision = Decider.decide(intent(), status, seen, now);
      listener.accept(decision.status(), now);
      sent.addAll(decision.actions());
      decision.notices().forEach(notice -> events.add(notice.reason()));
      if (!annotatePods() && decision.status().equals(status)) {
        return this;
      }
      forgetProblemsOfNewlyRetired(decision.status());
      status = decision.status();
      if (status.phase().equals("Releasing") && !decision.actions().isEmpty()) {
        return this;
      }
    }
    throw new AssertionError("The status does not settle: " + status);
  }

  /** Returns whether the decision has asked for that. */
  private boolean annotatePods() {
    boolean any = false;
    for (Action action : decision.actions()) {
      if (action instanceof Action.DeferCompactions request) {
        any = true;
        clusters.replaceAll(
            (number, view) ->
                new ClusterView(
                    view.pods().stream()
                        .map(
                            pod ->
                                pod.name().equals(request.pod())
                                    ? pod.withDefersCompactions(request.atMost() != null)
                                    : pod)
                        .toList(),
                    view.flink(),
                    view.gone(),
                    view.problem(),
                    view.host()));
      }
    }
    return any;
  }

  private void answerForStandby() {
    if (status.standby() == null || status.standby().ready()) {
      return;
    }
    int attempt = status.standby().attempt().number();
    if (standbyStarts) {
      holds(attempt, List.of(answer("rehearsal", null, null, null, List.of())));
    } else {
      submitters.put(attempt, new SubmitterView(null, "its pod is gone", null, null));
    }
  }

  Scene submitterHangs(int attempt) {
    return submitterIsSilent(attempt, "no answer in time");
  }

  Scene submitterIsSilent(int attempt, String error) {
    submitters.put(
        attempt,
        new SubmitterView(
            "submitter-" + attempt, null, null, new SubmitterView.Silence(now, error)));
    return settle();
  }

  private Map<Integer, ClusterView> withStandbys() {
    Map<Integer, ClusterView> views = new HashMap<>(clusters);
    views.replaceAll(
        (number, view) ->
            new ClusterView(
                view.pods().stream()
                    .map(
                        pod ->
                            new PodView(
                                pod.name(),
                                pod.uid(),
                                pod.role(),
                                pod.node(),
                                pod.address(),
                                pod.process(),
                                null,
                                false,
                                pod.name(),
                                null,
                                NodeState.IN_SERVICE,
                                null,
                                null,
                                false,
                                pod.defersCompactions()))
                    .toList(),
                view.flink(),
                view.gone(),
                view.problem(),
                null));
    return views;
  }

  /** The observer does not ask why a retired cluster's pods fail to start. */
  private void forgetProblemsOfNewlyRetired(FlinkDeploymentStatus next) {
    for (Cluster cluster : next.clusters()) {
      if (cluster.state() == ClusterState.RETIRED && !status.clusters().contains(cluster)) {
        clusters.computeIfPresent(
            cluster.number(),
            (number, view) -> new ClusterView(view.pods(), view.flink(), view.gone(), null, null));
      }
    }
  }

  private Intent intent() {
    Policy policy =
        new Policy(
            Objects.requireNonNullElse(mode, UpgradeMode.SAVEPOINT),
            mode != null,
            suspended,
            initialSavepointPath,
            false,
            Optional.ofNullable(restartPolicy),
            lostNodePolicy,
            strategy,
            Duration.ofMinutes(2),
            DEFAULT_POLICY.drainTimeout(),
            stagingTimeout,
            true,
            Duration.ofMinutes(5),
            savepointOnDeletion,
            false,
            Duration.ofMinutes(1),
            Duration.ofSeconds(230),
            cleanup,
            health,
            upgrading,
            deletion,
            restoring,
            snapshots,
            rollout,
            autoscaler);
    return new Intent(
        "shop",
        "uid",
        generation,
        deletedAt,
        new Version(revision, null, null),
        null,
        PolicySettings.NONE,
        policy,
        null);
  }
}
