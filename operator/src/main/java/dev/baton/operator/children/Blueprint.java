package dev.baton.operator.children;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.Decision;
import dev.baton.operator.observe.OwnObjects;
import dev.baton.operator.observe.Revisions;
import dev.baton.operator.remote.Tokens;
import dev.baton.operator.render.ClusterManifests;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.SubmitterManifests;
import dev.baton.operator.revision.Revision;
import dev.baton.operator.revision.RevisionRecords;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out one deployment's objects from its status. Each cluster is rendered from its own
 * revision.
 */
public final class Blueprint {
  private static final int REVISIONS_KEPT = 10;

  private final Owner owner;
  private final Revisions revisions;
  private final Tokens tokens;
  private final byte[] submitterJar;
  private final Map<Cluster, Rendered> rendered = new HashMap<>();

  private record Rendered(List<HasMetadata> objects, Service restService) {}

  public Blueprint(Owner owner, Revisions revisions, Tokens tokens, byte[] submitterJar) {
    this.owner = owner;
    this.revisions = revisions;
    this.tokens = tokens;
    this.submitterJar = submitterJar;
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
      if (status.clusters().stream()
          .anyMatch(
              cluster ->
                  cluster.number() == attempt.cluster()
                      && cluster.state() != ClusterState.RETIRED)) {
        objects.addAll(submitter(status, attempt, own));
      }
    }
    boolean nameTaken =
        cached.stream()
            .anyMatch(
                object ->
                    object instanceof Service
                        && !own.contains(object)
                        && object.getMetadata().getName().equals(owner.restServiceName()));
    if (!nameTaken) {
      restService(status, own).ifPresent(objects::add);
    }
    if (decision.children() == Decision.Children.WIND_DOWN) {
      objects.removeIf(object -> own.stream().noneMatch(existing -> sameObject(existing, object)));
    }
    return objects;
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
                    && !object.getMetadata().getName().equals(owner.restServiceName()))
        .map(
            object ->
                object instanceof StatefulSet set && cluster.state() != ClusterState.UP
                    ? new StatefulSetBuilder(set).editSpec().withReplicas(0).endSpec().build()
                    : object)
        .toList();
  }

  private @Nullable Rendered render(Cluster cluster) {
    Revision revision = revisions.find(cluster.revision()).orElse(null);
    return revision == null
        ? null
        : rendered.computeIfAbsent(
            cluster,
            key -> {
              ClusterManifests manifests = new ClusterManifests(owner, revision, cluster.number());
              boolean up = cluster.state() == ClusterState.UP;
              return new Rendered(
                  List.of(
                      manifests.configMap(),
                      manifests.service(),
                      manifests.jobManager(up),
                      sized(manifests.taskManager(up), up ? cluster.taskManagers() : null)),
                  manifests.restService());
            });
  }

  private static StatefulSet sized(StatefulSet set, @Nullable Integer replicas) {
    if (replicas != null) {
      set.getSpec().setReplicas(replicas);
    }
    return set;
  }

  /**
   * Once an attempt is bound to a pod its Job is never made again, since that would run main()
   * again.
   */
  private List<HasMetadata> submitter(
      FlinkDeploymentStatus status, Attempt attempt, List<HasMetadata> own) {
    List<HasMetadata> existing =
        own.stream()
            .filter(object -> OwnObjects.number(object, Labels.ATTEMPT) == attempt.number())
            .toList();
    Revision revision = revisions.find(attempt.version().revision()).orElse(null);
    if (revision == null || existing.size() == 2) {
      return existing;
    }
    SubmitterManifests manifests =
        new SubmitterManifests(
            owner,
            revision,
            attempt.cluster(),
            attempt.number(),
            attempt.jobId(),
            tokens.tokenSha256(owner.uid(), attempt.number()),
            submitterJar);
    List<HasMetadata> objects = new ArrayList<>(existing);
    if (existing.stream().noneMatch(ConfigMap.class::isInstance)) {
      objects.add(manifests.configMap());
    }
    if (existing.stream().noneMatch(Job.class::isInstance)
        && OwnObjects.boundPod(status, attempt) == null) {
      objects.add(manifests.job());
    }
    return objects;
  }

  /** It moves to a new cluster once the job is there, and keeps its address while there is none. */
  private Optional<? extends HasMetadata> restService(
      FlinkDeploymentStatus status, List<HasMetadata> own) {
    Run run = status.current();
    List<Cluster> up =
        status.clusters().stream().filter(cluster -> cluster.state() == ClusterState.UP).toList();
    Optional<Cluster> serving =
        up.stream()
            .filter(
                cluster ->
                    run != null
                        && run.progress().seenAt() != null
                        && run.attempt().cluster() == cluster.number())
            .findFirst()
            .or(() -> up.stream().findFirst());
    Optional<HasMetadata> fresh = serving.map(this::render).map(Rendered::restService);
    return fresh.or(
        () ->
            own.stream()
                .filter(
                    object ->
                        object instanceof Service
                            && object.getMetadata().getName().equals(owner.restServiceName()))
                .findFirst());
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
