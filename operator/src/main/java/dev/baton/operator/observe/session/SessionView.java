package dev.baton.operator.observe.session;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.Placement;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session cluster as its last pass left it.
 *
 * @param spec its present spec, if that is valid
 * @param revisions by id, those that its status refers to
 */
public record SessionView(
    Owner owner,
    FlinkDeploymentStatus status,
    boolean deleted,
    @Nullable Revision spec,
    Map<String, Revision> revisions,
    List<Pod> flinkPods) {

  public SessionRole.SessionJob hosts() {
    Session session = Objects.requireNonNullElse(status.session(), Session.NEW);
    List<SessionClusterRef> open =
        session.open().stream()
            .flatMap(cluster -> status.cluster(cluster.number()).stream())
            .map(
                cluster -> new SessionClusterRef(owner.uid(), cluster.number(), cluster.revision()))
            .toList();
    return new SessionRole.SessionJob(
        open.stream()
            .filter(host -> Objects.equals(session.serving(), host.cluster()))
            .findFirst()
            .orElse(null),
        open,
        "The session cluster "
            + owner.name()
            + (deleted
                ? " is being deleted. The job goes on from its state when there is one of that name again."
                : " has no cluster that serves. Its conditions say why."));
  }

  /** The revision that a job which starts now gets. */
  public Optional<Revision> current() {
    SessionClusterRef serving = hosts().serving();
    return Optional.ofNullable(serving == null ? spec : revisions.get(serving.revision()));
  }

  List<Pod> flinkPods(SessionClusterRef host) {
    return host.uid().equals(owner.uid())
        ? flinkPods.stream()
            .filter(pod -> OwnObjects.number(pod, Labels.CLUSTER) == host.cluster())
            .toList()
        : List.of();
  }

  public Optional<Placement> placement(SessionClusterRef host) {
    return Optional.ofNullable(
            host.uid().equals(owner.uid()) ? revisions.get(host.revision()) : null)
        .map(
            revision ->
                new Placement(
                    owner,
                    revision,
                    host.cluster(),
                    status.cluster(host.cluster()).filter(Cluster::guarded).isPresent(),
                    false,
                    null));
  }
}
