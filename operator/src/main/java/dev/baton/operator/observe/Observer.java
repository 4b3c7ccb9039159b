package dev.baton.operator.observe;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.config.Defaults;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.Decision;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.Gate;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.SubmitterView;
import dev.baton.operator.observation.Trouble;
import dev.baton.operator.render.ClusterManifests;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Observes one resource. It remembers only what is costly to work out again. */
public final class Observer {
  private final KubernetesClient client;
  private final Defaults defaults;
  private final Owner owner;
  private final Lookouts lookouts;
  private final Revisions revisions = new Revisions();
  private final Troubles troubles;
  private @Nullable SpecReading spec;
  private @Nullable Judged judged;
  private boolean looksAgain;

  /** A trouble whose room has been looked into. */
  private record Judged(Trouble before, Trouble after, Instant at) {}

  public Observer(
      KubernetesClient client, Peers peers, Defaults defaults, Owner owner, Runnable onNews) {
    this.client = client;
    this.defaults = defaults;
    this.owner = owner;
    this.lookouts = new Lookouts(peers, owner.uid(), onNews);
    this.troubles = new Troubles(this::warningsAbout);
  }

  public Lookouts lookouts() {
    return lookouts;
  }

  public Revisions revisions() {
    return revisions;
  }

  /** Whether the last observation could change without any watch or poll noticing. */
  public boolean looksAgain() {
    return looksAgain;
  }

  public Intent intent(FlinkResource resource, FlinkDeploymentStatus status, OwnObjects objects) {
    if (spec == null || spec.generation() != resource.getMetadata().getGeneration()) {
      spec = SpecReading.of((FlinkDeployment) resource, defaults);
    }
    revisions.refresh(objects, spec.revision(), Revisions.inUse(status));
    return spec.intent(resource, status);
  }

  /** Points the lookouts at what this status is waiting for. */
  public void follow(FlinkDeploymentStatus status, OwnObjects objects, Instant now) {
    lookouts.aim(status, objects, revisions, now);
  }

  /**
   * Gathers what the caches and the lookouts hold, and reads live what a fence rests on.
   *
   * @param refusal why the API server last refused a child object, if it did
   */
  public Observation observe(
      Intent intent,
      FlinkDeploymentStatus status,
      OwnObjects objects,
      @Nullable String refusal,
      Instant now) {
    Map<Integer, ClusterView> clusters = new HashMap<>();
    for (Cluster cluster : status.clusters()) {
      List<PodView> pods = views(objects.pods(cluster.number()).stream(), now);
      boolean retired = cluster.state() == ClusterState.RETIRED;
      boolean gone =
          retired
              && pods.isEmpty()
              && makesNoPods(objects, cluster.number())
              && livePods(
                      Map.of(
                          Labels.OWNER_UID,
                          owner.uid(),
                          Labels.CLUSTER,
                          String.valueOf(cluster.number())),
                      now)
                  .isEmpty();
      Trouble refused = refusal == null ? null : new Trouble(Trouble.Kind.REFUSED, refusal, false);
      Trouble trouble =
          retired
              ? (makesNoPods(objects, cluster.number()) ? null : refused)
              : trouble(status, objects, cluster, refused, now);
      clusters.put(
          cluster.number(), new ClusterView(pods, lookouts.flink(cluster.number()), gone, trouble));
    }
    Map<Integer, SubmitterView> submitters = new HashMap<>();
    Decision.submitters(status, now)
        .forEach(attempt -> submitters.put(attempt.number(), submitter(status, objects, attempt)));

    int highest =
        objects.statefulSets().stream()
            .filter(objects::owns)
            .mapToInt(set -> OwnObjects.number(set, Labels.CLUSTER))
            .max()
            .orElse(0);
    boolean noPods = intent.deletedAt() != null && noPods(objects, now);
    looksAgain =
        troubles.stillLooking()
            || objects.pods().stream().anyMatch(pod -> Pods.deletionDue(pod) != null);
    return new Observation(
        clusters,
        submitters,
        revisions.views(status.current()),
        leftovers(intent, status, objects, now),
        highest,
        noPods);
  }

  private @Nullable Trouble trouble(
      FlinkDeploymentStatus status,
      OwnObjects objects,
      Cluster cluster,
      @Nullable Trouble refused,
      Instant now) {
    boolean candidates =
        status.candidate() != null && status.candidate().attempt().cluster() == cluster.number();
    Trouble trouble =
        troubles
            .of(objects, cluster.number(), revisions.redaction(cluster.revision()), now)
            .orElse(null);
    if (candidates && refused != null) {
      return refused;
    }
    Run run = status.current();
    if (trouble == null || !candidates || run == null || run.end() != null) {
      return trouble;
    }
    if (judged == null
        || !judged.before().equals(trouble)
        || now.isAfter(judged.at().plusSeconds(5))) {
      judged =
          new Judged(
              trouble,
              new Trouble(
                  trouble.kind(),
                  trouble.message(),
                  oldPodsInTheWay(trouble, objects, run.attempt(), cluster)),
              now);
    }
    return judged.after();
  }

  private boolean oldPodsInTheWay(Trouble trouble, OwnObjects objects, Attempt old, Cluster next) {
    Room.Footprint before = footprint(old.version().revision(), old.cluster());
    Room.Footprint after = footprint(next.revision(), next.number());
    return before != null
        && after != null
        && Room.freedByOldPods(
            trouble,
            before,
            after,
            objects.pods().stream().filter(objects::owns).toList(),
            () -> client.resourceQuotas().inNamespace(owner.namespace()).list().getItems());
  }

  private Room.@Nullable Footprint footprint(String revision, int cluster) {
    return revisions
        .find(revision)
        .map(found -> new ClusterManifests(owner, found, cluster))
        .map(
            manifests ->
                new Room.Footprint(
                    Room.Group.of(manifests.jobManager(true)),
                    Room.Group.of(manifests.taskManager(true))))
        .orElse(null);
  }

  private SubmitterView submitter(
      FlinkDeploymentStatus status, OwnObjects objects, Attempt attempt) {
    Pod pod = objects.submitterPod(status, attempt).orElse(null);
    if (pod == null) {
      boolean spent =
          objects
              .submitterJob(attempt)
              .map(Job::getStatus)
              .filter(job -> job.getFailed() != null || job.getSucceeded() != null)
              .isPresent();
      return new SubmitterView(null, spent ? "its pod is gone" : null, null, null);
    }
    String uid = pod.getMetadata().getUid();
    SubmitterView heard = lookouts.heardFrom(attempt.number());
    Gate gate = heard.gate() != null && uid.equals(heard.gate().pod()) ? heard.gate() : null;
    return new SubmitterView(
        uid,
        Troubles.ending(pod, revisions.redaction(attempt.version().revision())).orElse(null),
        gate,
        heard.silence());
  }

  private Observation.Leftovers leftovers(
      Intent intent, FlinkDeploymentStatus status, OwnObjects objects, Instant now) {
    List<String> workloads =
        objects
            .podMakers()
            .filter(object -> !objects.owns(object))
            .map(object -> object.getMetadata().getName())
            .toList();
    List<PodView> pods = views(objects.pods().stream().filter(pod -> !objects.owns(pod)), now);
    boolean aboutToStart =
        status.sequence() == 0 && intent.spec() != null && !intent.policy().suspended();
    if (aboutToStart && workloads.isEmpty() && pods.isEmpty()) {
      pods = livePods(Map.of(Labels.MANAGED_BY, Labels.BATON, Labels.INSTANCE, owner.name()), now);
    }
    return new Observation.Leftovers(workloads, pods);
  }

  private boolean noPods(OwnObjects objects, Instant now) {
    boolean cached =
        views(objects.pods().stream().filter(objects::owns), now).isEmpty()
            && objects.podMakers().noneMatch(objects::owns);
    return cached && livePods(Map.of(Labels.OWNER_UID, owner.uid()), now).isEmpty();
  }

  private static boolean makesNoPods(OwnObjects objects, int cluster) {
    return objects.ofCluster(objects.podMakers().toList(), cluster).isEmpty();
  }

  private List<Event> warningsAbout(HasMetadata object) {
    return client
        .v1()
        .events()
        .inNamespace(owner.namespace())
        .withField("involvedObject.uid", object.getMetadata().getUid())
        .withField("type", "Warning")
        .list()
        .getItems();
  }

  private List<PodView> livePods(Map<String, String> labels, Instant now) {
    return views(
        client.pods().inNamespace(owner.namespace()).withLabels(labels).list().getItems().stream(),
        now);
  }

  private static List<PodView> views(Stream<Pod> pods, Instant now) {
    return pods.filter(pod -> !Pods.husk(pod, now)).map(pod -> Pods.view(pod, now)).toList();
  }
}
