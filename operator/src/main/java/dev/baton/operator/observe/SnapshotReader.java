package dev.baton.operator.observe;

import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.api.status.Sweep;
import dev.baton.api.validation.SnapshotValidator;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observation.SweeperView;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.observe.workload.PodProblems;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.observe.workload.Redaction;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.SnapshotManifests;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads FlinkStateSnapshots for one job, and its sweeper. */
final class SnapshotReader {
  private static final String SUCCESS = "spared";
  private static final String FAILURE = "failed ";

  private final KubernetesClient client;
  private final Owner owner;

  SnapshotReader(KubernetesClient client, Owner owner) {
    this.client = client;
    this.owner = owner;
  }

  SnapshotsView read(
      RelatedResources related,
      FlinkDeploymentStatus status,
      OwnObjects objects,
      Revisions revisions,
      Instant now) {
    List<SnapshotView> snapshots =
        related.snapshots().stream()
            .flatMap(snapshot -> view(snapshot).stream())
            .sorted(
                Comparator.comparing(SnapshotView::createdAt)
                    .thenComparing(SnapshotView::serial)
                    .thenComparing(SnapshotView::name))
            .toList();
    Sweep sweep = status.retention() == null ? null : status.retention().sweep();
    return new SnapshotsView(
        snapshots,
        related.initial() == null ? null : view(related.initial()).orElse(null),
        related.namedElsewhere(),
        status.current() != null
            && revisions
                .sweeperPlacement(owner, status.current().attempt().version().revision())
                .isPresent(),
        sweep == null
            ? SweeperView.UNSEEN
            : sweeper(sweep, objects, revisions.redaction(sweep.revision()), now));
  }

  private Optional<SnapshotView> view(FlinkStateSnapshot snapshot) {
    if (snapshot.getSpec() == null
        || !SnapshotValidator.validate(snapshot.getSpec()).errors().isEmpty()) {
      return Optional.empty();
    }
    ObjectMeta metadata = snapshot.getMetadata();
    int serial =
        owner.uid().equals(metadata.getLabels().get(Labels.OWNER_UID))
            ? OwnObjects.number(snapshot, SnapshotManifests.SERIAL)
            : 0;
    String label = metadata.getLabels().get(SnapshotManifests.TRIGGER_TYPE);
    return Optional.of(
        new SnapshotView(
            metadata.getName(),
            metadata.getUid(),
            Instant.parse(metadata.getCreationTimestamp()),
            snapshot.getSpec(),
            snapshot.statusOrNew(),
            Stream.of(SnapshotTriggerType.values())
                .filter(occasion -> serial > 0 && occasion.name().equals(label))
                .findFirst()
                .orElse(SnapshotTriggerType.MANUAL),
            serial,
            snapshot.isMarkedForDeletion(),
            snapshot.hasFinalizer(SnapshotManifests.FINALIZER)));
  }

  private SweeperView sweeper(Sweep sweep, OwnObjects objects, Redaction redaction, Instant now) {
    List<Pod> pods =
        objects.pods().stream()
            .filter(
                pod ->
                    objects.owns(pod)
                        && OwnObjects.number(pod, Labels.SWEEP) == sweep.number()
                        && !Pods.keptOnlyByFinalizer(pod, now))
            .toList();
    List<PodView> views = pods.stream().map(pod -> Pods.view(pod, now)).toList();
    if (sweep.over()) {
      return new SweeperView(views, null, null, pods.isEmpty() && gone(sweep, now));
    }
    for (Pod pod : pods) {
      ContainerStateTerminated end =
          Pods.main(pod)
              .map(ContainerStatus::getState)
              .map(ContainerState::getTerminated)
              .orElse(null);
      if (end != null
          && end.getExitCode() == 0
          && String.valueOf(end.getMessage()).startsWith(SUCCESS)) {
        return new SweeperView(
            views,
            Pattern.compile(" ")
                .splitAsStream(end.getMessage())
                .skip(1)
                .collect(Collectors.toSet()),
            null,
            false);
      }
      // The sweeper has masked secrets in this message, so it needs none of the redaction that a
      // log gets.
      if (end != null && String.valueOf(end.getMessage()).startsWith(FAILURE)) {
        return new SweeperView(views, null, end.getMessage().substring(FAILURE.length()), false);
      }
    }
    boolean jobEnded =
        objects.jobs().stream()
            .anyMatch(
                job ->
                    objects.owns(job)
                        && OwnObjects.number(job, Labels.SWEEP) == sweep.number()
                        && job.getStatus() != null
                        && (job.getStatus().getFailed() != null
                            || job.getStatus().getSucceeded() != null));
    String failure =
        pods.stream()
            .flatMap(pod -> PodProblems.ending(pod, redaction).stream())
            .findFirst()
            .orElse(jobEnded && pods.isEmpty() ? "the sweeper's pod is gone" : null);
    return new SweeperView(views, null, failure, false);
  }

  private boolean gone(Sweep sweep, Instant now) {
    Map<String, String> labels =
        Map.of(Labels.OWNER_UID, owner.uid(), Labels.SWEEP, String.valueOf(sweep.number()));
    return client
            .batch()
            .v1()
            .jobs()
            .inNamespace(owner.namespace())
            .withLabels(labels)
            .list()
            .getItems()
            .stream()
            .allMatch(HasMetadata::isMarkedForDeletion)
        && client
            .pods()
            .inNamespace(owner.namespace())
            .withLabels(labels)
            .list()
            .getItems()
            .stream()
            .allMatch(pod -> Pods.keptOnlyByFinalizer(pod, now));
  }
}
