package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.snapshot.CheckpointSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.snapshot.SavepointSpec;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.SnapshotView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The FlinkStateSnapshots in the API server, with what their own reconciler does to them. */
final class Listings {
  private final World world;
  private final Map<String, SnapshotView> byName = new LinkedHashMap<>();
  private int serial;

  /** The operator's writes arrive in order. */
  private long lastArrival;

  Listings(World world) {
    this.world = world;
  }

  List<SnapshotView> all() {
    return List.copyOf(byName.values());
  }

  /** Whether the state that the spec names to go back to is there. */
  boolean offers(Spec spec) {
    SnapshotView named = byName.get(spec.initialSnapshotName);
    return (spec.initialSnapshotName == null || (named != null && !named.deleted()))
        && (spec.initialSavepointPath == null
            || world.volumes.read(spec.initialSavepointPath, spec.program) != null);
  }

  void request(boolean savepoint, int backoffLimit) {
    String name = "asked-" + ++serial;
    world.time.tell("user", "asks for the {} {}", savepoint ? "savepoint" : "checkpoint", name);
    add(
        name,
        spec(savepoint, null, world.time.percent(60), backoffLimit),
        SnapshotTriggerType.MANUAL,
        0,
        FlinkStateSnapshotStatus.NEW);
  }

  void deleteByHand(SnapshotView snapshot) {
    world.time.tell("user", "deletes {}", snapshot.name());
    if (snapshot.spec().disposesOnDelete()) {
      world.snapshotPromises.mayDispose(snapshot);
    }
    store(snapshot, snapshot.spec(), snapshot.status(), true);
  }

  /** What the job owned goes with it, and no other resource takes the rest for its own. */
  void orphan() {
    byName
        .values()
        .removeIf(each -> each.deleted() || each.occasion() != SnapshotTriggerType.MANUAL);
    byName.replaceAll(
        (name, each) ->
            new SnapshotView(
                name,
                each.uid(),
                each.createdAt(),
                each.spec(),
                each.status(),
                SnapshotTriggerType.MANUAL,
                0,
                false,
                each.hasFinalizer()));
    world.observer.childrenChanged();
  }

  void receive(Action.ToSnapshot write) {
    if (!world.faults.now(5)) {
      lastArrival =
          Math.max(
              lastArrival,
              world.time.now() + world.time.between(1, world.faults.now(3) ? 5 * SECOND : 30));
      int sender = world.incarnation;
      world.time.after(
          lastArrival - world.time.now(),
          () -> {
            if (sender == world.incarnation) {
              perform(write);
            }
          });
    }
  }

  private void perform(Action.ToSnapshot write) {
    if (write instanceof Action.CreateSnapshot create) {
      create(create.listing());
    } else if (write instanceof Action.ReportSnapshot report) {
      find(report.uid())
          .filter(
              each ->
                  !report.status().isBehind(each.status())
                      && !report.status().equals(each.status()))
          .ifPresent(each -> store(each, each.spec(), report.status(), each.deleted()));
    } else if (write instanceof Action.ExpireSnapshot expire) {
      find(expire.uid())
          .filter(each -> !each.deleted())
          .ifPresent(
              each -> {
                world.time.tell("operator", "gives up {}", each.name());
                world.snapshotPromises.expires(each);
                store(
                    each,
                    spec(each.savepoint(), each.spec().existingPath(), expire.dispose(), 0),
                    each.status(),
                    true);
              });
    } else {
      find(((Action.RemoveSnapshotFinalizer) write).uid()).ifPresent(this::remove);
    }
  }

  private void create(PendingSnapshotResource listing) {
    String name = "listed-" + world.incarnation + "-" + listing.serial();
    if (!byName.containsKey(name)) {
      CompletedSnapshot taken = listing.taken();
      world.time.tell("operator", "lists {} as {}", listing, name);
      world.snapshotPromises.lists(listing);
      add(
          name,
          spec(listing.savepoint(), taken == null ? null : taken.path(), false, 1),
          listing.occasion(),
          listing.serial(),
          taken == null
              ? FlinkStateSnapshotStatus.NEW
              : FlinkStateSnapshotStatus.completed(taken, null, 0));
    }
  }

  private static FlinkStateSnapshotSpec spec(
      boolean savepoint, String path, boolean dispose, int backoffLimit) {
    return new FlinkStateSnapshotSpec(
        null,
        savepoint ? new SavepointSpec(path, null, dispose, path != null) : null,
        savepoint ? null : new CheckpointSpec(path),
        backoffLimit);
  }

  private void add(
      String name,
      FlinkStateSnapshotSpec spec,
      SnapshotTriggerType occasion,
      int number,
      FlinkStateSnapshotStatus status) {
    store(
        new SnapshotView(
            name,
            "uid-" + ++serial,
            world.time.instant(),
            spec,
            status,
            occasion,
            number,
            false,
            false),
        spec,
        status,
        false);
  }

  private void store(
      SnapshotView old,
      FlinkStateSnapshotSpec spec,
      FlinkStateSnapshotStatus status,
      boolean deleted) {
    if (status.path() != null) {
      world.snapshotPromises.pathOf(old.uid(), status.path());
    }
    SnapshotView next =
        new SnapshotView(
            old.name(),
            old.uid(),
            old.createdAt(),
            spec,
            status,
            old.occasion(),
            old.serial(),
            deleted,
            spec.disposesOnDelete());
    if (deleted
        && !next.disposable()
        && !(next.hasFinalizer() && status.state() == SnapshotState.IN_PROGRESS)) {
      remove(next);
    } else {
      byName.put(next.name(), next);
      world.observer.childrenChanged();
    }
  }

  private void remove(SnapshotView snapshot) {
    byName.remove(snapshot.name());
    world.observer.childrenChanged();
  }

  private Optional<SnapshotView> find(String uid) {
    return byName.values().stream().filter(each -> each.uid().equals(uid)).findFirst();
  }
}
