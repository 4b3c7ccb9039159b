package dev.baton.operator.render;

import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.snapshot.CheckpointSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.JobReference;
import dev.baton.api.snapshot.SavepointSpec;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.SnapshotTriggerType;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The FlinkStateSnapshots that Baton makes, and the metadata that it keeps on all of them. */
public final class SnapshotManifests {
  /** On a job: each new value asks for one savepoint. */
  public static final String SAVEPOINT_ANNOTATION = Labels.PREFIX + "savepoint";

  /** Keeps a deleted snapshot's resource until its data is gone. */
  public static final String FINALIZER = Labels.PREFIX + "dispose";

  public static final String SERIAL = Labels.PREFIX + "serial";
  public static final String TRIGGER_TYPE = "snapshot.trigger-type";

  /** Nobody watches a request that Baton made, so it does not try for ever. */
  private static final int BACKOFF_LIMIT = 3;

  private SnapshotManifests() {}

  /**
   * A snapshot that no user asked for is owned by the job's resource, so that it is deleted with
   * it.
   */
  public static FlinkStateSnapshot of(
      Owner owner, PendingSnapshotResource pending, boolean disposeOnDelete) {
    String kind = owner.session() == null ? JobReference.DEPLOYMENT : JobReference.SESSION_JOB;
    String path = pending.taken() == null ? null : pending.taken().path();
    FlinkStateSnapshot snapshot = new FlinkStateSnapshot();
    snapshot.setSpec(
        new FlinkStateSnapshotSpec(
            new JobReference(kind, owner.name()),
            pending.savepoint()
                ? new SavepointSpec(path, null, disposeOnDelete, path == null ? null : true)
                : null,
            pending.savepoint() ? null : new CheckpointSpec(path),
            path == null ? BACKOFF_LIMIT : null));
    snapshot.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(owner.namespace())
            .withName(owner.snapshotName(pending))
            .addToLabels(Labels.OWNER_UID, owner.uid())
            .addToLabels(SERIAL, Integer.toString(pending.serial()))
            .addToLabels(TRIGGER_TYPE, pending.occasion().name())
            .build());
    snapshot.getMetadata().getLabels().putAll(labels(snapshot));
    if (pending.occasion() != SnapshotTriggerType.MANUAL) {
      snapshot.addOwnerReference(
          new OwnerReferenceBuilder()
              .withApiVersion(snapshot.getApiVersion())
              .withKind(kind)
              .withName(owner.name())
              .withUid(owner.uid())
              .build());
    }
    return snapshot;
  }

  /** The Apache operator's labels, for a valid spec. */
  public static Map<String, String> labels(FlinkStateSnapshot snapshot) {
    Map<String, String> labels = new TreeMap<>();
    labels.put(
        "snapshot.type", snapshot.getSpec().savepoint() != null ? "SAVEPOINT" : "CHECKPOINT");
    labels.put(
        TRIGGER_TYPE,
        snapshot
            .getMetadata()
            .getLabels()
            .getOrDefault(TRIGGER_TYPE, SnapshotTriggerType.MANUAL.name()));
    labels.put(
        "snapshot.state",
        Objects.requireNonNullElse(snapshot.statusOrNew().state(), SnapshotState.TRIGGER_PENDING)
            .name());
    JobReference job = snapshot.getSpec().jobReference();
    if (job != null) {
      labels.put("job-reference.kind", job.kindOrDefault());
      labels.put("job-reference.name", String.valueOf(job.name()));
    }
    return labels;
  }
}
