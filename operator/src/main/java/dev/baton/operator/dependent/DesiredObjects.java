package dev.baton.operator.dependent;

import dev.baton.api.config.Policy;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Sweep;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.remote.Tokens;
import dev.baton.operator.render.ClusterManifests;
import dev.baton.operator.render.Exposure;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.Placement;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.render.SubmitterManifests;
import dev.baton.operator.render.SweeperManifests;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out one deployment's objects from its status. Each cluster is rendered from its own
 * revision.
 */
public final class DesiredObjects {
  private static final int REVISIONS_KEPT = 10;

  private final Owner owner;
  private final Revisions revisions;
  private final KubernetesClient client;
  private final Installation installation;
  private final Tokens tokens;
  private final ClusterAccess access;
  private final Map<Cluster, Rendered> rendered = new HashMap<>();

  /** What the objects were last found in order for. */
  private List<Object> settled = List.of();

  /**
   * @param restService null for a session job
   */
  private record Rendered(List<HasMetadata> objects, @Nullable Service restService) {}

  public DesiredObjects(
      KubernetesClient client, Owner owner, Revisions revisions, Installation installation) {
    this.client = client;
    this.owner = owner;
    this.revisions = revisions;
    this.installation = installation;
    tokens = installation.tokens();
    access = new ClusterAccess(client, owner, revisions, installation);
  }

  ClusterAccess access() {
    return access;
  }

  /** That of the last valid spec. */
  static Policy policy(FlinkDeploymentStatus status) {
    return new PolicySettings(Objects.requireNonNullElse(status.acceptedSettings(), Map.of()))
        .policy();
  }

  /**
   * @param cached every object that carries the deployment's name, a predecessor's too
   */
  List<HasMetadata> objects(Decision decision, List<HasMetadata> cached, Instant now) {
    if (decision.children() == Decision.Children.REMOVE) {
      return List.of();
    }
    FlinkDeploymentStatus status = decision.status();
    List<HasMetadata> own =
        cached.stream()
            .filter(
                object ->
                    owner.uid().equals(object.getMetadata().getLabels().get(Labels.OWNER_UID)))
            .toList();
    rendered.keySet().retainAll(status.clusters());

    List<HasMetadata> objects = new ArrayList<>(records(status, own));
    // Retired clusters come first, so that trouble with a new object never delays a fence.
    status.clusters().stream()
        .sorted(Comparator.comparing(cluster -> cluster.state() != ClusterState.RETIRED))
        .forEach(cluster -> objects.addAll(cluster(cluster, own)));
    for (Attempt attempt : Decision.submitters(status, now)) {
      status
          .cluster(attempt.cluster())
          .filter(cluster -> cluster.state() != ClusterState.RETIRED)
          .ifPresent(cluster -> objects.addAll(submitter(status, attempt, cluster, own)));
    }
    objects.addAll(sweeper(status, own));
    if (owner.session() == null && !leavesExposureToApache(status)) {
      objects.addAll(exposure(status, own, cached));
    }
    // What cannot be put right is deleted, and made again by the next pass.
    objects.removeIf(
        object ->
            object instanceof ConfigMap wanted
                && own.stream()
                    .anyMatch(
                        existing ->
                            sameObject(existing, wanted)
                                && UpdatePolicy.beyondRepair((ConfigMap) existing, wanted)));
    if (decision.children() == Decision.Children.WIND_DOWN) {
      objects.removeIf(object -> own.stream().noneMatch(existing -> sameObject(existing, object)));
    }
    return objects;
  }

  /** Whether a job at rest has had its objects found in order, and nothing has changed since. */
  boolean settled(Decision decision, List<HasMetadata> cached, Instant now) {
    return settled.equals(inputs(decision, cached, now));
  }

  /**
   * What was rendered is large, and at rest it is not needed again. A session job's objects depend
   * on its session too.
   */
  void foundInOrder(Decision decision, List<HasMetadata> cached, Instant now) {
    if (decision.status().ready() && owner.session() == null) {
      settled = inputs(decision, cached, now);
      rendered.clear();
    }
  }

  private static List<Object> inputs(Decision decision, List<HasMetadata> cached, Instant now) {
    return List.of(
        decision.status(),
        decision.children(),
        Decision.submitters(decision.status(), now),
        cached.stream().map(object -> object.getMetadata().getResourceVersion()).sorted().toList());
  }

  boolean takesOver() {
    return revisions
        .spec()
        .map(spec -> spec.spec().job())
        .map(JobSpec::takeOverFromApache)
        .orElse(false);
  }

  /** Its Service and Ingress have the same names, and serve its job until that has stopped. */
  private boolean leavesExposureToApache(FlinkDeploymentStatus status) {
    return status.current() == null
        && (takesOver() || Reason.MIGRATION_BLOCKED.text().equals(status.reason()));
  }

  /**
   * A retired cluster, or one whose revision is lost, keeps the objects it has and gets no others.
   */
  private List<HasMetadata> cluster(Cluster cluster, List<HasMetadata> own) {
    Rendered fresh = cluster.state() == ClusterState.RETIRED ? null : render(cluster);
    if (fresh != null) {
      return fresh.objects();
    }
    return own.stream()
        .filter(
            object ->
                OwnObjects.number(object, Labels.CLUSTER) == cluster.number()
                    && OwnObjects.number(object, Labels.ATTEMPT) == 0
                    && !(object instanceof PodDisruptionBudget)
                    && !isRestService(object))
        .map(
            object ->
                object instanceof StatefulSet set && cluster.state() != ClusterState.UP
                    ? new StatefulSetBuilder(set).editSpec().withReplicas(0).endSpec().build()
                    : object)
        .toList();
  }

  private @Nullable Rendered render(Cluster cluster) {
    Placement placement = revisions.placement(owner, cluster, cluster.revision()).orElse(null);
    return placement == null
        ? null
        : rendered.computeIfAbsent(cluster, key -> render(cluster, placement));
  }

  private Rendered render(Cluster cluster, Placement placement) {
    if (placement.host() != null) {
      return new Rendered(List.of(placement.configMap()), null);
    }
    ClusterManifests manifests = new ClusterManifests(placement, namespace());
    boolean up = cluster.state() == ClusterState.UP;
    List<StatefulSet> sets =
        List.of(
            manifests.jobManager(up),
            manifests.taskManager(up, cluster.taskManagers(), cluster.spares()));
    if (takesOver()) {
      // With this label too, the Services of the job that is taken over would select our pods.
      sets.forEach(set -> set.getSpec().getTemplate().getMetadata().getLabels().remove("type"));
    }
    return new Rendered(
        List.of(
            manifests.configMap(
                Tokens.sha256(tokens.clusterToken(owner.uid(), cluster)),
                installation.guardJar().get()),
            manifests.service(),
            sets.get(0),
            sets.get(1)),
        manifests.restService());
  }

  /**
   * Once an attempt is bound to a pod its Job is never made again, since that would run main()
   * again.
   */
  private List<HasMetadata> submitter(
      FlinkDeploymentStatus status, Attempt attempt, Cluster cluster, List<HasMetadata> own) {
    List<HasMetadata> existing =
        own.stream()
            .filter(object -> OwnObjects.number(object, Labels.ATTEMPT) == attempt.number())
            .toList();
    Placement placement =
        revisions.submitterPlacement(owner, cluster, attempt.version().revision()).orElse(null);
    if (placement == null || existing.size() == 2) {
      return existing;
    }
    SubmitterManifests manifests =
        new SubmitterManifests(placement, attempt.number(), attempt.jobId());
    List<HasMetadata> objects = new ArrayList<>(existing);
    if (existing.stream().noneMatch(ConfigMap.class::isInstance)) {
      // A new nonce is how an edited script or a rebuilt jar is rolled out, so it counts as new.
      boolean ranBefore =
          Stream.concat(
                  Stream.ofNullable(status.current()),
                  Stream.ofNullable(status.fallback()).map(Fallback::run))
              .anyMatch(run -> run.attempt().version().equals(attempt.version()));
      objects.add(
          manifests.configMap(
              new SubmitterManifests.Circumstances(
                  Tokens.sha256(tokens.token(owner.uid(), attempt.number())),
                  revisions.oldestCluster(status),
                  policy(status),
                  ranBefore,
                  attempt.purpose() == Purpose.MOVE,
                  installation.marks(client, owner)),
              installation.submitterJar().get()));
    }
    if (existing.stream().noneMatch(Job.class::isInstance)
        && OwnObjects.boundPod(status, attempt) == null) {
      objects.add(manifests.job(namespace()));
    }
    return objects;
  }

  private List<HasMetadata> sweeper(FlinkDeploymentStatus status, List<HasMetadata> own) {
    Sweep sweep = status.retention() == null ? null : status.retention().sweep();
    if (sweep == null || sweep.over()) {
      return List.of();
    }
    List<HasMetadata> existing =
        own.stream()
            .filter(object -> OwnObjects.number(object, Labels.SWEEP) == sweep.number())
            .toList();
    return existing.size() == 3
        ? existing
        : revisions
            .sweeperPlacement(owner, sweep.revision())
            .map(
                placement ->
                    new SweeperManifests(placement, sweep)
                        .objects(installation.submitterJar().get(), namespace()))
            .orElse(existing);
  }

  /** While the spec is invalid, what it gave last stays as it is. */
  private List<HasMetadata> exposure(
      FlinkDeploymentStatus status, List<HasMetadata> own, List<HasMetadata> cached) {
    Exposure exposure = revisions.spec().map(spec -> new Exposure(owner, spec)).orElse(null);
    List<HasMetadata> objects = new ArrayList<>();
    if (exposure == null) {
      own.stream()
          .filter(object -> object instanceof Ingress || object instanceof PodDisruptionBudget)
          .forEach(objects::add);
    } else {
      // A predecessor's object of the same name is deleted first.
      if (cached.stream().noneMatch(object -> object instanceof Ingress && !own.contains(object))) {
        exposure.ingress().ifPresent(objects::add);
      }
      status.clusters().stream()
          .filter(cluster -> cluster.state() == ClusterState.UP)
          .forEach(
              cluster ->
                  exposure
                      .disruptionBudget(cluster.number(), cluster.revision())
                      .ifPresent(objects::add));
    }
    Service existing =
        (Service) cached.stream().filter(this::isRestService).findFirst().orElse(null);
    if (existing == null || own.contains(existing)) {
      restService(status, existing, exposure).ifPresent(objects::add);
    }
    return objects;
  }

  /** It moves to a new cluster once the job is there, and keeps its address while there is none. */
  private Optional<Service> restService(
      FlinkDeploymentStatus status, @Nullable Service existing, @Nullable Exposure exposure) {
    Run run = status.current();
    Integer number =
        status.session() != null
            ? status.session().serving()
            : run == null || run.progress().seenAt() == null
                ? null
                : Integer.valueOf(run.attempt().cluster());
    List<Cluster> up =
        status.clusters().stream().filter(cluster -> cluster.state() == ClusterState.UP).toList();
    Service plain =
        up.stream()
            .filter(cluster -> Objects.equals(number, cluster.number()))
            .findFirst()
            .or(() -> up.stream().findFirst())
            .map(this::render)
            .map(Rendered::restService)
            .orElse(null);
    if (plain == null) {
      return Optional.ofNullable(existing);
    }
    if (exposure == null) {
      return Optional.of(
          existing == null
              ? plain
              : existing
                  .edit()
                  .editSpec()
                  .withSelector(plain.getSpec().getSelector())
                  .withPorts(plain.getSpec().getPorts())
                  .endSpec()
                  .build());
    }
    // A Service can neither lose nor gain its address, so for that it is deleted and made again.
    return Optional.of(exposure.restService(plain))
        .filter(wanted -> existing == null || headless(existing) == headless(wanted));
  }

  private LiveNamespace namespace() {
    return new LiveNamespace(client, owner.namespace());
  }

  private static boolean headless(Service service) {
    return "None".equals(service.getSpec().getClusterIP());
  }

  private boolean isRestService(HasMetadata object) {
    return object instanceof Service
        && object.getMetadata().getName().equals(owner.restServiceName());
  }

  private List<ControllerRevision> records(FlinkDeploymentStatus status, List<HasMetadata> own) {
    Set<String> missing = Revisions.inUse(status);
    List<ControllerRevision> newestFirst =
        own.stream()
            .filter(ControllerRevision.class::isInstance)
            .map(ControllerRevision.class::cast)
            .sorted(Comparator.comparing(ControllerRevision::getRevision).reversed())
            .toList();
    List<ControllerRevision> records = new ArrayList<>();
    for (ControllerRevision record : newestFirst) {
      if (missing.remove(record.getMetadata().getLabels().get(Labels.REVISION))
          || records.size() < REVISIONS_KEPT) {
        records.add(record);
      }
    }
    missing.stream()
        .flatMap(id -> revisions.find(id).stream())
        .forEach(
            revision -> records.add(RevisionRecords.write(owner, revision, status.sequence())));
    return records;
  }

  private static boolean sameObject(HasMetadata a, HasMetadata b) {
    return a.getClass() == b.getClass()
        && a.getMetadata().getName().equals(b.getMetadata().getName());
  }
}
