package dev.baton.operator.snapshot;

import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.SnapshotManifests;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The writes to FlinkStateSnapshots. Each is harmless to repeat, and none undoes a result. */
public final class SnapshotWriter {
  private static final int MAX_TRIES = 4;

  private final KubernetesClient client;

  public SnapshotWriter(KubernetesClient client) {
    this.client = client;
  }

  /**
   * The snapshot's own reconciler writes its labels at about the same time, so conflicts are usual.
   */
  public void perform(Owner owner, Action.ToSnapshot action) {
    for (int tries = 1; ; tries++) {
      try {
        performOnce(owner, action);
        return;
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT || tries == MAX_TRIES) {
          throw e;
        }
      }
    }
  }

  private void performOnce(Owner owner, Action.ToSnapshot action) {
    if (action instanceof Action.CreateSnapshot create) {
      create(owner, create);
    } else if (action instanceof Action.ReportSnapshot report) {
      read(owner.namespace(), report.name(), report.uid())
          .ifPresent(snapshot -> report(snapshot, report.status()));
    } else if (action instanceof Action.ExpireSnapshot expire) {
      read(owner.namespace(), expire.name(), expire.uid())
          .ifPresent(snapshot -> expire(snapshot, expire.dispose()));
    } else if (action instanceof Action.RemoveSnapshotFinalizer release) {
      read(owner.namespace(), release.name(), release.uid())
          .ifPresent(snapshot -> setMetadata(snapshot, Map.of(), false));
    }
  }

  private void create(Owner owner, Action.CreateSnapshot action) {
    FlinkStateSnapshot wanted =
        SnapshotManifests.of(owner, action.listing(), action.disposeOnDelete());
    FlinkStateSnapshot snapshot = client.resource(wanted).get();
    if (snapshot == null) {
      snapshot = client.resource(wanted).create();
    }
    CompletedSnapshot taken = action.listing().taken();
    if (taken != null
        && snapshot.statusOrNew().jobId() == null
        && taken.path().equals(snapshot.getSpec().existingPath())) {
      report(snapshot, FlinkStateSnapshotStatus.completed(taken, null, 0));
    }
  }

  /** The write fails if the snapshot has changed since it was read. */
  void report(FlinkStateSnapshot snapshot, FlinkStateSnapshotStatus status) {
    if (!status.equals(snapshot.statusOrNew()) && !status.isBehind(snapshot.statusOrNew())) {
      FlinkStateSnapshot copy = client.getKubernetesSerialization().clone(snapshot);
      copy.setStatus(status);
      client.resource(copy).lockResourceVersion().updateStatus();
    }
  }

  /** A user may have relabelled it as manual since the decision, and then it stays. */
  private void expire(FlinkStateSnapshot snapshot, boolean dispose) {
    if (snapshot.isMarkedForDeletion()
        || SnapshotTriggerType.MANUAL
            .name()
            .equals(snapshot.getMetadata().getLabels().get(SnapshotManifests.TRIGGER_TYPE))) {
      return;
    }
    if (dispose) {
      patch(
          snapshot,
          Map.of("finalizers", finalizers(snapshot, true)),
          Map.of("savepoint", Map.of("disposeOnDelete", true)));
    }
    client.resource(snapshot).delete();
  }

  /** Adds the labels, and adds or removes the finalizer. Returns whether that took a write. */
  boolean setMetadata(
      FlinkStateSnapshot snapshot, Map<String, String> labels, boolean withFinalizer) {
    if (snapshot.hasFinalizer(SnapshotManifests.FINALIZER) == withFinalizer
        && snapshot.getMetadata().getLabels().entrySet().containsAll(labels.entrySet())) {
      return false;
    }
    patch(
        snapshot,
        Map.of("labels", labels, "finalizers", finalizers(snapshot, withFinalizer)),
        Map.of());
    return true;
  }

  private static List<String> finalizers(FlinkStateSnapshot snapshot, boolean withFinalizer) {
    List<String> finalizers = new ArrayList<>(snapshot.getFinalizers());
    finalizers.remove(SnapshotManifests.FINALIZER);
    if (withFinalizer) {
      finalizers.add(SnapshotManifests.FINALIZER);
    }
    return finalizers;
  }

  private void patch(
      FlinkStateSnapshot snapshot, Map<String, Object> metadata, Map<String, Object> spec) {
    Map<String, Object> locked = new HashMap<>(metadata);
    locked.put("resourceVersion", snapshot.getMetadata().getResourceVersion());
    client
        .resource(snapshot)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            client.getKubernetesSerialization().asJson(Map.of("metadata", locked, "spec", spec)));
  }

  private Optional<FlinkStateSnapshot> read(String namespace, String name, String uid) {
    return Optional.ofNullable(
            client.resources(FlinkStateSnapshot.class).inNamespace(namespace).withName(name).get())
        .filter(snapshot -> snapshot.getMetadata().getUid().equals(uid));
  }
}
