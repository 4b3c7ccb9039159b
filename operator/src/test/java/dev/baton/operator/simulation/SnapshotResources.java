package dev.baton.operator.simulation;

import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.snapshot.CheckpointSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.JobReference;
import dev.baton.api.snapshot.SavepointSpec;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.SnapshotManifests;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The FlinkStateSnapshots in the API server, and what people do with them. */
final class SnapshotResources {
  private final World world;
  private int requests;

  SnapshotResources(World world) {
    this.world = world;
  }

  List<SnapshotView> all() {
    return world.api.list(FlinkStateSnapshot.class).stream().map(this::view).toList();
  }

  /** Whether the state that the spec names to go back to is there. */
  boolean offers(Spec spec) {
    FlinkStateSnapshot named = world.api.get(FlinkStateSnapshot.class, spec.initialSnapshotName);
    return (spec.initialSnapshotName == null || (named != null && !named.isMarkedForDeletion()))
        && (spec.initialSavepointPath == null
            || world.volumes.read(spec.initialSavepointPath, spec.program) != null);
  }

  void request(boolean savepoint, int backoffLimit) {
    String name = "asked-" + ++requests;
    world.log("user", "asks for the {} {}", savepoint ? "savepoint" : "checkpoint", name);
    FlinkStateSnapshot snapshot = new FlinkStateSnapshot();
    snapshot.setMetadata(ApiServer.metadata(name, null));
    snapshot.setSpec(
        new FlinkStateSnapshotSpec(
            new JobReference(world.jobKind().getSimpleName(), World.JOB),
            savepoint ? new SavepointSpec(null, null, world.time.percent(60), null) : null,
            savepoint ? null : new CheckpointSpec(null),
            backoffLimit));
    world.api.create(snapshot);
  }

  void deleteByHand(SnapshotView snapshot) {
    world.log("user", "deletes {}", snapshot.name());
    if (snapshot.spec().disposesOnDelete()) {
      world.snapshotPromises.mayDispose(snapshot);
    }
    world.api.delete(world.api.get(FlinkStateSnapshot.class, snapshot.name()));
  }

  void operatorCreates(FlinkStateSnapshot snapshot) {
    world.log(
        "operator",
        "creates {} for {}",
        ApiServer.name(snapshot),
        snapshot.getSpec().existingPath());
    world.snapshotPromises.created(
        triggerType(snapshot), ApiServer.name(snapshot), snapshot.getSpec().existingPath() == null);
  }

  void operatorDeletes(FlinkStateSnapshot snapshot) {
    world.log("operator", "gives up {}", ApiServer.name(snapshot));
    world.snapshotPromises.expires(view(snapshot));
  }

  void changed(FlinkStateSnapshot snapshot) {
    if (snapshot.statusOrNew().path() != null) {
      world.snapshotPromises.pathOf(snapshot.getMetadata().getUid(), snapshot.statusOrNew().path());
    }
  }

  /** Applies a merge patch, of which the operator sends only labels, finalizers and one flag. */
  @SuppressWarnings("unchecked")
  FlinkStateSnapshot patch(FlinkStateSnapshot read, Map<?, ?> patch) {
    Map<String, Object> metadata = (Map<String, Object>) patch.get("metadata");
    return world.api.edit(
        world.api.requireVersion(FlinkStateSnapshot.class, read.getMetadata()),
        snapshot -> {
          snapshot
              .getMetadata()
              .getLabels()
              .putAll((Map<String, String>) metadata.getOrDefault("labels", Map.of()));
          snapshot.getMetadata().setFinalizers((List<String>) metadata.get("finalizers"));
          if (((Map<?, ?>) patch.get("spec")).containsKey("savepoint")
              && snapshot.getSpec().savepoint() != null) {
            FlinkStateSnapshotSpec spec = snapshot.getSpec();
            SavepointSpec old = spec.savepoint();
            snapshot.setSpec(
                new FlinkStateSnapshotSpec(
                    spec.jobReference(),
                    new SavepointSpec(old.path(), old.formatType(), true, old.alreadyExists()),
                    null,
                    spec.backoffLimit()));
          }
        });
  }

  private SnapshotView view(FlinkStateSnapshot snapshot) {
    return new SnapshotView(
        ApiServer.name(snapshot),
        snapshot.getMetadata().getUid(),
        Instant.EPOCH,
        snapshot.getSpec(),
        snapshot.statusOrNew(),
        triggerType(snapshot),
        0,
        snapshot.isMarkedForDeletion(),
        !snapshot.getFinalizers().isEmpty());
  }

  /** What an earlier resource has left is a person's. */
  private SnapshotTriggerType triggerType(FlinkStateSnapshot snapshot) {
    return world.kubernetes.resource().uid().equals(ApiServer.label(snapshot, Labels.OWNER_UID))
        ? SnapshotTriggerType.valueOf(ApiServer.label(snapshot, SnapshotManifests.TRIGGER_TYPE))
        : SnapshotTriggerType.MANUAL;
  }
}
