package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.simulation.Program.Flaw;
import dev.baton.operator.simulation.Program.Kind;
import dev.baton.operator.simulation.Program.Volume;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The person who writes the spec. */
final class User {
  private enum Edit {
    GOOD_VERSION,
    POD_LABEL,
    FLAWED_VERSION,
    INCOMPATIBLE_VERSION,
    OTHER_STORAGE,
    INVALID,
    REVERT,
    MODE,
    SUSPEND_OR_RESUME,
    RESTART_NONCE,
    REDEPLOY_NONCE,
    REMOVE_NONCES,
    POLICIES,
    GO_BACK,
    SAVEPOINT_NONCE,
    RESCALE
  }

  private static final List<Edit> EDITS =
      Stream.concat(
              Stream.of(Edit.values()),
              Stream.of(
                  Edit.GOOD_VERSION,
                  Edit.GOOD_VERSION,
                  Edit.FLAWED_VERSION,
                  Edit.FLAWED_VERSION,
                  Edit.FLAWED_VERSION))
          .toList();
  private static final Map<Theme, List<Edit>> FAVOURED =
      Map.of(
          Theme.RESCALING,
          List.of(Edit.RESCALE),
          Theme.TURNS,
          List.of(Edit.GOOD_VERSION),
          Theme.SNAPSHOTS,
          List.of(Edit.GO_BACK, Edit.GOOD_VERSION, Edit.SAVEPOINT_NONCE, Edit.MODE),
          Theme.ROLLBACKS,
          List.of(
              Edit.FLAWED_VERSION,
              Edit.FLAWED_VERSION,
              Edit.GOOD_VERSION,
              Edit.GOOD_VERSION,
              Edit.INCOMPATIBLE_VERSION),
          Theme.STALE_VIEWS,
          List.of(Edit.GOOD_VERSION),
          Theme.BOUNDED_JOBS,
          List.of(Edit.GOOD_VERSION, Edit.POD_LABEL, Edit.SUSPEND_OR_RESUME));

  /** The flaws that show only once a version has replaced the one before it. */
  private static final List<Flaw> LATE_FLAWS =
      List.of(
          Flaw.FAILS_AT_START,
          Flaw.FAILS_AT_START,
          Flaw.CRASHES_AT_ONCE,
          Flaw.CRASHES_AT_ONCE,
          Flaw.LACKS_A_CLASS,
          Flaw.CRASHES_AFTER_TWO_CHECKPOINTS,
          Flaw.CRASHES_AFTER_TWO_CHECKPOINTS,
          Flaw.NEVER_SNAPSHOTS);

  private static final List<Flaw> FLAWS = List.copyOf(EnumSet.complementOf(EnumSet.of(Flaw.NONE)));

  /** Every generation so far. */
  final List<Spec> specs = new ArrayList<>();

  private final World world;
  private int serial;

  /** A status as a backup tool has it; null if it has none. */
  private FlinkDeploymentStatus backup;

  User(World world) {
    this.world = world;
  }

  void create() {
    Timeline time = world.time;
    Spec spec = new Spec();
    spec.mode = mode();
    Volume volume =
        (spec.stateless() || spec.mode == null) && time.percent(spec.stateless() ? 50 : 15)
            ? Volume.NONE
            : Volume.USUAL;
    spec.program = time.percent(8) ? flawed(0, volume) : sound(0, volume);
    spec.initialSavepointPath = time.percent(40) ? Volumes.IMPORTED.path() : null;
    spec.takesOver = world.apache != null && time.percent(85);
    choosePolicies(spec);
    add(spec);
    world.log("user", "creates {}", spec);
    world.kubernetes.store(spec, FlinkDeploymentStatus.NEW, null);
  }

  private void add(Spec spec) {
    spec.program = spec.program.with(spec.claims, spec.taskManagers);
    specs.add(spec);
  }

  Spec spec(long generation) {
    return specs.get((int) generation - 1);
  }

  /** Whether any valid spec from that generation on asks for it. */
  boolean askedSince(long generation, Predicate<Spec> wish) {
    for (Spec spec : specs) {
      if (spec.generation >= generation && spec.valid() && wish.test(spec)) {
        return true;
      }
    }
    return false;
  }

  /** The same for a policy, which stays in force for as long as the specs after it are invalid. */
  boolean inForceSince(long generation, Predicate<Spec> policy) {
    return askedSince(generation, policy)
        || (specs.stream().noneMatch(spec -> spec.generation == generation && spec.valid())
            && specs.stream()
                .anyMatch(
                    spec -> spec.generation < generation && spec.valid() && policy.test(spec)));
  }

  void mayBackUp(FlinkDeploymentStatus status) {
    if (world.time.percent(10)) {
      backup = status;
    }
  }

  /**
   * A resource that is pointed at other storage than its predecessor's is simply another job. So is
   * one that would go back to the Apache operator's state.
   */
  private boolean canBeCreatedAgain() {
    return world.apache == null
        && specs.stream().allMatch(spec -> spec.program.volume() == Volume.USUAL);
  }

  /** Removes the finalizer, so that the job's pods are still there when the next resource comes. */
  void replaceByForce() {
    if (canBeCreatedAgain()) {
      world.log("user", "deletes the resource by force");
      world.kubernetes.removeResource();
      createAgain(false);
    }
  }

  /** Applies the manifest again, or restores the resource from a backup. Returns whether it did. */
  boolean createAgain(boolean mayMove) {
    if (!canBeCreatedAgain()) {
      return false;
    }
    Spec spec = (world.time.percent(70) ? world.spec() : world.time.oneOf(specs)).next();
    spec.generation = world.spec().generation + 1;
    if (world.time.percent(15)) {
      goBack(spec);
    }
    world.incarnation++;

    world.moved = mayMove && world.time.percent(50);
    world.earlierNumbers = world.status().sequence();

    world.kubernetes.resourceRemoved = false;

    world.statePromises.createdAgain(spec.generation);
    boolean restored = backup != null && world.time.percent(40);
    add(spec);
    world.log("user", "{} {}", restored ? "restores" : "creates again", spec);
    world.kubernetes.store(
        spec,
        restored
            ? PlantedBug.with(backup, world.earlierNumbers, backup.clusters(), backup.current())
            : FlinkDeploymentStatus.blank(-1, world.earlierNumbers, null),
        null);
    return true;
  }

  void edit() {
    Spec spec = world.spec().next();
    Program last = spec.program;
    if (spec.suspended && world.time.percent(50)) {
      spec.suspended = false;
    }
    switch (world.time.oneOf(
        world.time.percent(70) ? FAVOURED.getOrDefault(world.theme, EDITS) : EDITS)) {
      case GOOD_VERSION -> {
        if (last.volume() == Volume.NONE && world.time.percent(60)) {
          spec.mode = mode();
        }
        spec.program = sound(last.schema(), spec.stateless() ? last.volume() : last.mounted());
      }
      case POD_LABEL -> spec.program = last.named("r" + ++serial);
      case RESCALE -> rescale(spec);
      case FLAWED_VERSION -> spec.program = flawed(last.schema(), last.volume());
      case INCOMPATIBLE_VERSION -> spec.program = sound(last.schema() + 1, last.volume());
      case OTHER_STORAGE ->
          spec.program = sound(last.schema(), world.time.oneOf(List.of(Volume.values())));
      case INVALID -> {
        spec.malformed = true;
        if (world.time.percent(50)) {
          spec.mode = mode();
          choosePolicies(spec);
        }
      }
      case REVERT -> {
        spec = specs.get(Math.max(0, specs.size() - (int) world.time.between(2, 3))).next();
        spec.generation = world.spec().generation + 1;
      }
      case MODE -> spec.mode = mode();
      case SUSPEND_OR_RESUME -> spec.suspended = !world.spec().suspended;
      case RESTART_NONCE -> spec.restartNonce = (long) ++serial;
      case REDEPLOY_NONCE -> {
        spec.redeployNonce = (long) ++serial;
        spec.initialSavepointPath = Volumes.IMPORTED.path();
        spec.initialSnapshotName = null;
      }
      case GO_BACK -> goBack(spec);
      case SAVEPOINT_NONCE -> spec.savepointNonce = (long) ++serial;
      case REMOVE_NONCES -> {
        spec.restartNonce = null;
        spec.redeployNonce = null;
      }
      case POLICIES -> choosePolicies(spec);
    }
    apply(spec);
  }

  /** Sometimes it is taken back while Flink is still at it. */
  private void rescale(Spec spec) {
    if (world.session != null) {
      return;
    }
    int before = spec.taskManagers;
    spec.taskManagers = (before + (int) world.time.between(0, 1)) % 3 + 1;
    if (world.time.percent(30)) {
      world.faults.soon(
          10 * SECOND,
          () -> {
            Spec back = world.spec().next();
            back.taskManagers = before;
            apply(back);
          });
    }
  }

  private void goBack(Spec spec) {
    List<SnapshotView> listed =
        world.snapshots.all().stream().filter(each -> each.path() != null).toList();
    if (!listed.isEmpty()) {
      SnapshotView snapshot = world.time.oneOf(listed);
      spec.redeployNonce = (long) ++serial;
      spec.initialSavepointPath = snapshot.path();
      spec.initialSnapshotName = world.time.percent(50) ? snapshot.name() : null;
    }
  }

  /** Does what the conditions ask for while a revision waits. */
  void promote() {
    Spec spec = world.spec().next();
    spec.promoted = world.manifests.id(spec.program);
    world.reached.add(Situation.PROMOTION);
    apply(spec);
  }

  /** Asks for a snapshot, or deletes one. */
  void changeSnapshots() {
    List<SnapshotView> listed = world.snapshots.all();
    if (listed.isEmpty() || world.time.percent(65)) {
      world.snapshots.request(world.time.percent(70), (int) world.time.between(0, 2));
    } else {
      world.snapshots.deleteByHand(world.time.oneOf(listed));
    }
  }

  /** Applies a spec that can run from the state as it is, the way the conditions advise. */
  void fix() {
    Spec spec = world.spec().next();
    Run run = world.status().current();
    Program running = run == null ? spec.program : program(run.attempt());
    Volumes.Saved state = stateOf(run, running);
    spec.program =
        program(Flaw.NONE, Kind.STREAMING, state == null ? 0 : state.schema(), running.mounted());
    spec.redeployNonce = null;
    spec.takesOver = world.apache != null;
    if (run == null) {
      spec.initialSavepointPath = null;
      spec.initialSnapshotName = null;
    }
    String reason = world.status().reason();
    if (reason.equals("PredecessorMayRun")) {
      spec.resumeFromStorage = true;
    }
    if (reason.equals("StateNotDurable")) {
      spec.mode = UpgradeMode.STATELESS;
    }
    if (running.flaw() == Flaw.NEVER_SNAPSHOTS && !spec.stateless()) {
      spec.mode = running.volume() == Volume.NONE ? UpgradeMode.STATELESS : UpgradeMode.LAST_STATE;
    }
    if (world.kubernetes.limit != Kubernetes.Limit.NONE) {
      spec.strategy =
          StallReasons.knownToFit(world, spec.program.with(false, spec.taskManagers), running)
              ? UpgradeStrategy.AUTO
              : UpgradeStrategy.RECREATE;
    }
    apply(spec);
  }

  /** The state that a successor of the run has to fit; null if there is none. */
  private Volumes.Saved stateOf(Run run, Program reader) {
    FlinkJob last = world.statePromises.last();
    if (run == null || (last != null && last.attempt.number() == run.attempt().number())) {
      return world.statePromises.state();
    }
    StoredSnapshot source = run.launch().restoredFrom();
    return source == null ? null : world.volumes.read(source.path(), reader);
  }

  Program program(Attempt attempt) {
    return world.manifests.program(attempt.version().revision());
  }

  /** As a GitOps tool does: a new resourceVersion, and the same generation. */
  void rewriteMetadata() {
    world.kubernetes.store(world.spec(), world.status(), world.kubernetes.resource().deletedAt());
  }

  void delete() {
    if (world.kubernetes.resource().deletedAt() == null) {
      world.log("user", "deletes the resource");
      world.reached.add(Situation.DELETION);
      world.kubernetes.store(world.spec(), world.status(), world.time.instant());
    }
  }

  private void apply(Spec spec) {
    add(spec);
    world.log("user", "applies {}", spec);
    world.kubernetes.store(spec, world.status(), world.kubernetes.resource().deletedAt());
  }

  private void choosePolicies(Spec spec) {
    Timeline time = world.time;
    spec.strategy =
        world.session != null ? null : orUnset(time.oneOf(List.of(UpgradeStrategy.values())));
    spec.allowNonRestoredState = orUnset(time.percent(25));
    spec.restartPolicy = orUnset(time.percent(35) ? RestartPolicy.NEVER : RestartPolicy.ON_FAILURE);
    spec.lostNodePolicy = orUnset(time.percent(50) ? LostNodePolicy.WAIT : LostNodePolicy.REPLACE);
    spec.claims = time.percent(world.theme == Theme.SNAPSHOTS ? 35 : 10);
    spec.rollback = orUnset(!spec.claims && time.percent(80));
    spec.savepointOnDeletion =
        orUnset(time.percent(spec.program.volume() == Volume.NONE ? 10 : 80));
    spec.resumeFromStorage = time.percent(50) ? null : orUnset(time.percent(50));
    spec.scheduled = time.percent(12);
    spec.manualPromotion = time.percent(10);
    spec.keptSnapshots = orUnset((int) time.between(1, 3));
    spec.keptFor =
        time.percent(50)
            ? null
            : orUnset(time.percent(60) ? Duration.ofMinutes(1) : Duration.ofDays(1));
  }

  private <T> T orUnset(T value) {
    return world.time.percent(55) ? null : value;
  }

  private UpgradeMode mode() {
    return world.time.percent(35) ? null : world.time.oneOf(List.of(UpgradeMode.values()));
  }

  private Program sound(int schema, Volume volume) {
    Kind kind =
        world.time.percent(
                world.theme == Theme.BOUNDED_JOBS
                    ? 10
                    : world.theme == Theme.ANYTHING || world.theme == Theme.RECREATION ? 65 : 85)
            ? Kind.STREAMING
            : world.time.oneOf(List.of(Kind.values()));
    // Without a directory there is no archive, and so no way to learn of a finish that nobody saw.
    boolean ends = kind == Kind.BOUNDED || kind == Kind.BATCH;
    return program(
        Flaw.NONE, ends && volume == Volume.NONE ? Kind.STREAMING : kind, schema, volume);
  }

  private Program flawed(int schema, Volume volume) {
    Flaw flaw = world.time.oneOf(world.theme == Theme.ROLLBACKS ? LATE_FLAWS : FLAWS);
    boolean ofItsCluster =
        flaw == Flaw.TOO_BIG
            || flaw == Flaw.JOB_MANAGER_CRASHES
            || flaw == Flaw.FAILS_ITS_WARM_UP
            || (flaw == Flaw.TOO_FEW_SLOTS && world.session != null && !world.session.fixedSize);
    return program(
        world.session != null && ofItsCluster ? Flaw.MAIN_THROWS : flaw,
        Kind.STREAMING,
        schema,
        volume);
  }

  private Program program(Flaw flaw, Kind kind, int schema, Volume volume) {
    return new Program("r" + ++serial, flaw, kind, schema, volume);
  }
}
