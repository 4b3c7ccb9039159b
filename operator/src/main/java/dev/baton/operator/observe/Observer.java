package dev.baton.operator.observe;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.config.Defaults;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import dev.baton.operator.observe.capacity.CapacityCheck;
import dev.baton.operator.observe.node.NodeBoard;
import dev.baton.operator.observe.poll.PollContext;
import dev.baton.operator.observe.poll.Pollers;
import dev.baton.operator.observe.session.HostedJobs;
import dev.baton.operator.observe.session.SessionBoard;
import dev.baton.operator.observe.session.SessionReader;
import dev.baton.operator.observe.session.SessionView;
import dev.baton.operator.observe.spec.ContentReader;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.spec.SpecReading;
import dev.baton.operator.observe.spec.SpecRevisions;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.observe.workload.PodProblems;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the observation of one resource. It remembers only what is costly to work out again. */
public final class Observer {
  private final KubernetesClient client;
  private final Defaults defaults;
  private final Owner owner;
  private final Pollers pollers;
  private final Revisions revisions = new Revisions();
  private final SpecRevisions specRevisions = new SpecRevisions();
  private final ContentReader contents;
  private final PodProblems problems;
  private final SnapshotReader snapshots;
  private final SessionBoard board;
  private final NodeBoard nodes;
  private final Runnable onChange;
  private final @Nullable SessionReader session;

  private @Nullable SpecReading spec;
  private List<Optional<Revision>> specReadWith = List.of();
  private @Nullable CheckedProblem lastChecked;
  private boolean needsEarlyPass;

  /** A pod problem, before and after the check whether removing the old pods would solve it. */
  private record CheckedProblem(PodProblem before, PodProblem after, Instant at) {}

  public Observer(
      KubernetesClient client,
      PollContext polling,
      SessionBoard board,
      NodeBoard nodes,
      Defaults defaults,
      Owner owner,
      Runnable onChange) {
    this.client = client;
    this.defaults = defaults;
    this.owner = owner;
    this.pollers = new Pollers(polling, owner.uid(), onChange);
    this.contents = new ContentReader(client, owner, polling.tokens());
    this.problems = new PodProblems(this::eventsAbout);
    this.snapshots = new SnapshotReader(client, owner);
    this.board = board;
    this.nodes = nodes;
    this.onChange = onChange;
    this.session = owner.session() == null ? null : new SessionReader(client, board, owner);
    if (session != null) {
      board.subscribe(owner, onChange);
    }
  }

  public Pollers pollers() {
    return pollers;
  }

  public Revisions revisions() {
    return revisions;
  }

  /** Whether the last observation could change without any watch or poll noticing. */
  public boolean needsEarlyPass() {
    return needsEarlyPass;
  }

  /** When to read the ConfigMaps and Secrets again, if an edit could change the last intent. */
  public Optional<Instant> nextContentRead() {
    return contents.nextRead();
  }

  public Intent intent(
      FlinkResource resource, FlinkDeploymentStatus status, OwnObjects objects, Instant now) {
    if (session != null) {
      session.refresh();
    }
    SessionView view = session == null ? null : session.view();
    Optional<Revision> host = Optional.ofNullable(view).flatMap(SessionView::current);
    Optional<Revision> latest = Optional.ofNullable(view).map(SessionView::spec).or(() -> host);
    if (spec == null
        || spec.generation() != resource.getMetadata().getGeneration()
        || !specReadWith.equals(List.of(host, latest))) {
      specReadWith = List.of(host, latest);
      spec =
          resource instanceof FlinkSessionJob job
              ? SpecReading.of(job, host.orElse(null), latest.orElse(null), defaults)
              : SpecReading.of((FlinkDeployment) resource, defaults);
    }
    contents.begin(spec.generation(), status, now);
    SpecReading resolved =
        resource.isMarkedForDeletion()
            ? spec
            : specRevisions.resolve(spec, status, objects, revisions, contents);
    revisions.refresh(objects, resolved.revision(), Revisions.inUse(status), view);
    return resolved.intent(resource, status, revisions);
  }

  /** Why nothing can be said of a session job's cluster yet; null if it can. */
  public @Nullable String whySessionIsUnknown() {
    return session != null && session.notReconciled() ? session.hosts().absence() : null;
  }

  /**
   * Makes the pollers poll what this status waits for, and passes a session's state to its jobs.
   */
  public void follow(Intent intent, FlinkDeploymentStatus status, OwnObjects objects, Instant now) {
    pollers.update(
        status, objects, intent.policy(), revisions, cluster -> flinkPods(objects, cluster), now);
    if (status.session() != null) {
      board.post(
          new SessionView(
              owner,
              status,
              intent.deletedAt() != null,
              revisions.spec().orElse(null),
              revisions.all(),
              objects.pods().stream()
                  .filter(pod -> objects.owns(pod) && Pods.role(pod) != PodView.Role.SUBMITTER)
                  .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
                  .toList()));
    }
  }

  public void close() {
    pollers.close();
    board.leave(owner);
    nodes.leave(owner.uid());
  }

  private List<Pod> flinkPods(OwnObjects objects, Cluster cluster) {
    SessionClusterRef host = cluster.host();
    return host == null || session == null
        ? objects.pods(cluster.number())
        : session.flinkPods(host);
  }

  private ClusterView.@Nullable HostView host(
      FlinkDeploymentStatus status, Cluster placement, Instant now) {
    SessionClusterRef host = placement.host();
    if (host == null || session == null) {
      return null;
    }
    boolean fencing =
        status.current() != null && status.current().attempt().cluster() == placement.number();
    return new ClusterView.HostView(
        views(session.flinkPods(host).stream(), now), fencing && session.gone(host, now));
  }

  private SessionRole sessionRole(
      FlinkResource resource, FlinkDeploymentStatus status, List<FlinkSessionJob> jobs) {
    if (session != null) {
      return session.hosts();
    }
    boolean isSession =
        status.session() != null
            || (status.current() == null
                && status.clusters().isEmpty()
                && resource instanceof FlinkDeployment own
                && own.getSpec() != null
                && own.getSpec().job() == null);
    return isSession ? HostedJobs.of(owner.uid(), jobs) : SessionRole.NONE;
  }

  /**
   * A session job has no StatefulSet, but each record of a revision holds the highest number in use
   * when it was written.
   */
  private int highestCluster(OwnObjects objects) {
    return session != null
        ? objects.revisions().stream()
            .filter(objects::owns)
            .mapToInt(record -> record.getRevision().intValue())
            .max()
            .orElse(0)
        : objects.statefulSets().stream()
            .filter(objects::owns)
            .mapToInt(set -> OwnObjects.number(set, Labels.CLUSTER))
            .max()
            .orElse(0);
  }

  /**
   * Gathers what the caches and the pollers hold. That pods are gone is confirmed with the API
   * server, because a cache may not have seen them yet.
   *
   * @param refusal why the API server last refused a child object, if it did
   */
  public Observation observe(
      FlinkResource resource,
      RelatedResources related,
      Intent intent,
      FlinkDeploymentStatus status,
      OwnObjects objects,
      @Nullable String refusal,
      Instant now) {
    nodes.subscribe(owner.uid(), objects.pods(), onChange);
    Map<Integer, ClusterView> clusters = new HashMap<>();
    for (Cluster cluster : status.clusters()) {
      List<PodView> pods =
          views(objects.pods(cluster.number()).stream(), now).stream()
              .map(pod -> pod.withHangs(pollers.hangs(cluster.number(), pod.process())))
              .toList();
      boolean retired = cluster.state() == ClusterState.RETIRED;
      boolean gone =
          retired
              && pods.isEmpty()
              && hasNoActiveWorkload(objects, cluster.number())
              && livePods(
                      Map.of(
                          Labels.OWNER_UID,
                          owner.uid(),
                          Labels.CLUSTER,
                          String.valueOf(cluster.number())),
                      now)
                  .isEmpty();
      PodProblem refused =
          refusal == null ? null : new PodProblem(PodProblem.Kind.REFUSED, refusal, false);
      PodProblem problem =
          retired
              ? (hasNoActiveWorkload(objects, cluster.number()) ? null : refused)
              : problem(status, objects, cluster, refused, now);
      clusters.put(
          cluster.number(),
          new ClusterView(
              pods, pollers.flink(cluster.number()), gone, problem, host(status, cluster, now)));
    }
    Map<Integer, SubmitterView> submitters = new HashMap<>();
    Decision.submitters(status, now)
        .forEach(attempt -> submitters.put(attempt.number(), submitter(status, objects, attempt)));

    boolean noPods = intent.deletedAt() != null && noPods(objects, now);
    // If a session is removed by force, no event tells its jobs when its pods have ended.
    boolean orphaned =
        session != null && !status.clusters().isEmpty() && session.hosts().open().isEmpty();
    // The snapshot to start from may be another job's, whose changes do not wake this one.
    boolean awaitsSnapshot = Reason.SNAPSHOT_UNAVAILABLE.text().equals(status.reason());
    needsEarlyPass =
        problems.awaitsEvents()
            || awaitsSnapshot
            || orphaned
            || objects.pods().stream().anyMatch(pod -> Pods.deletionDue(pod) != null);
    SessionRole sessionRole = sessionRole(resource, status, related.hostedJobs());
    return new Observation(
            clusters,
            submitters,
            revisions.views(status),
            leftovers(intent, status, objects, now),
            highestCluster(objects),
            noPods,
            sessionRole,
            related.hasSnapshots() && !(sessionRole instanceof SessionRole.SessionCluster)
                ? snapshots.read(related, status, objects, revisions, now)
                : null)
        .withLoad(pollers.load(status));
  }

  private @Nullable PodProblem problem(
      FlinkDeploymentStatus status,
      OwnObjects objects,
      Cluster cluster,
      @Nullable PodProblem refused,
      Instant now) {
    Session own = status.session();
    boolean isCandidate =
        own != null
            ? own.next() != null && own.next().number() == cluster.number()
            : status.candidate() != null
                && status.candidate().attempt().cluster() == cluster.number();
    PodProblem problem =
        problems
            .of(objects, cluster.number(), revisions.redaction(cluster.revision()), now)
            .orElse(null);
    if (isCandidate && refused != null) {
      return refused;
    }
    Integer serving = status.servingCluster(run -> run.end() == null);
    Cluster old = serving == null ? null : status.cluster(serving).orElse(null);
    if (problem == null || !isCandidate || old == null || old.host() != null) {
      return problem;
    }
    if (lastChecked == null
        || !lastChecked.before().equals(problem)
        || now.isAfter(lastChecked.at().plusSeconds(5))) {
      lastChecked =
          new CheckedProblem(
              problem,
              problem.withOldPodsInTheWay(
                  oldPodsInTheWay(problem, objects, old, cluster, own == null)),
              now);
    }
    return lastChecked.after();
  }

  private boolean oldPodsInTheWay(
      PodProblem problem, OwnObjects objects, Cluster old, Cluster next, boolean withSubmitter) {
    CapacityCheck.Footprint before = footprint(old, false);
    CapacityCheck.Footprint after = footprint(next, withSubmitter);
    return before != null
        && after != null
        && CapacityCheck.freedByOldPods(
            problem,
            before,
            after,
            objects.pods().stream().filter(objects::owns).toList(),
            () -> client.resourceQuotas().inNamespace(owner.namespace()).list().getItems());
  }

  private CapacityCheck.@Nullable Footprint footprint(Cluster cluster, boolean withSubmitter) {
    return revisions
        .placement(owner, cluster, cluster.revision())
        .map(placement -> CapacityCheck.Footprint.of(placement, cluster, withSubmitter))
        .orElse(null);
  }

  private SubmitterView submitter(
      FlinkDeploymentStatus status, OwnObjects objects, Attempt attempt) {
    Pod pod = objects.submitterPod(status, attempt).orElse(null);
    if (pod == null) {
      boolean jobEnded =
          objects
              .submitterJob(attempt)
              .map(Job::getStatus)
              .filter(job -> job.getFailed() != null || job.getSucceeded() != null)
              .isPresent();
      return new SubmitterView(null, jobEnded ? "its pod is gone" : null, null, null);
    }
    String uid = pod.getMetadata().getUid();
    SubmitterView answer = pollers.submitterAnswer(attempt.number());
    SubmitterState state =
        answer.state() != null && uid.equals(answer.state().pod()) ? answer.state() : null;
    return new SubmitterView(
        uid,
        PodProblems.ending(pod, revisions.redaction(attempt.version().revision())).orElse(null),
        state,
        answer.silence());
  }

  private Observation.Leftovers leftovers(
      Intent intent, FlinkDeploymentStatus status, OwnObjects objects, Instant now) {
    boolean hasRun =
        status.current() != null || (status.session() != null && status.session().served() != null);
    // A status from a backup may have replaced the one that knew this resource's own clusters.
    Predicate<HasMetadata> left =
        object ->
            !objects.owns(object)
                || (!hasRun && status.cluster(OwnObjects.number(object, Labels.CLUSTER)).isEmpty());
    List<String> workloads =
        objects
            .activeWorkloads()
            .filter(left)
            .map(object -> object.getMetadata().getName())
            .toList();
    List<PodView> pods = views(objects.pods().stream().filter(left), now);
    boolean aboutToStart =
        !hasRun
            && status.clusters().isEmpty()
            && intent.spec() != null
            && !intent.policy().suspended();
    if (aboutToStart && workloads.isEmpty() && pods.isEmpty()) {
      // A deployment and a session job may have the same name.
      pods =
          views(
              list(Map.of(Labels.MANAGED_BY, Labels.BATON, Labels.INSTANCE, owner.name()))
                  .filter(
                      pod ->
                          pod.getMetadata().getLabels().containsKey(Labels.SESSION)
                              == (session != null)),
              now);
    }
    return new Observation.Leftovers(workloads, pods);
  }

  private boolean noPods(OwnObjects objects, Instant now) {
    boolean cached =
        views(objects.pods().stream().filter(objects::owns), now).isEmpty()
            && objects.activeWorkloads().noneMatch(objects::owns);
    return cached && livePods(Map.of(Labels.OWNER_UID, owner.uid()), now).isEmpty();
  }

  private static boolean hasNoActiveWorkload(OwnObjects objects, int cluster) {
    return objects.ofCluster(objects.activeWorkloads().toList(), cluster).isEmpty();
  }

  private List<Event> eventsAbout(HasMetadata object) {
    return client
        .v1()
        .events()
        .inNamespace(owner.namespace())
        .withField("involvedObject.uid", object.getMetadata().getUid())
        .list()
        .getItems();
  }

  private List<PodView> livePods(Map<String, String> labels, Instant now) {
    return views(list(labels), now);
  }

  private Stream<Pod> list(Map<String, String> labels) {
    return client
        .pods()
        .inNamespace(owner.namespace())
        .withLabels(labels)
        .list()
        .getItems()
        .stream();
  }

  private List<PodView> views(Stream<Pod> pods, Instant now) {
    return pods.filter(pod -> !Pods.keptOnlyByFinalizer(pod, now))
        .map(pod -> view(pod, now))
        .toList();
  }

  private PodView view(Pod pod, Instant now) {
    PodView view = Pods.view(pod, now).withNodeState(nodes.stateFor(pod));
    return nodes.isStranded(pod) ? view.withNodeLost(true) : view;
  }
}
