package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.Policy;
import dev.baton.api.config.Schedule;
import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.snapshot.SavepointSpec;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.api.status.SnapshotsStatus;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SnapshotView;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observation.SweeperView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the simulator does not model: the age of state, other resources, and outages of a schedule.
 */
class SnapshotsTest {
  private final Scene scene = new Scene();

  @Test
  void aRecoveryDoesNotRestoreStateThatIsTooOld() {
    scene.restoring =
        new Policy.Restoring(null, Policy.Resume.IF_ENDED, Optional.of(Duration.ofHours(1)), false);
    scene
        .running()
        .after(Duration.ofHours(2))
        .jobManagerIsDeleted()
        .gone(1)
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true);

    assertThat(scene.status.condition(StatusCondition.STALLED).orElseThrow().reason())
        .isEqualTo("StateTooOld");
    assertThat(scene.status.current().attempt().number()).isEqualTo(1);

    scene.restoring = Scene.DEFAULT_POLICY.restoring();
    scene
        .gone(2)
        .after(Duration.ofMinutes(2))
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true);
    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo("/checkpoints/chk-1");
  }

  @Test
  void aStopsSavepointHasItsSizeEvenIfTheJobsEndIsSeenBeforeTheRequestsResult() {
    suspendWithASavepoint();

    assertThat(scene.status.snapshots().unlisted())
        .singleElement()
        .extracting(pending -> pending.taken().sizeBytes())
        .isEqualTo(834L);
  }

  @ParameterizedTest
  @CsvSource({"MANUAL, COMPLETED", "PERIODIC, ABANDONED"})
  void aSuspendedJobAnswersAUserWithItsSavepointButNotASchedule(
      SnapshotTriggerType occasion, SnapshotState answer) {
    suspendWithASavepoint();
    scene.gone(1);

    scene.snapshotsView = snapshotsView(Set.of(), request(occasion, 0));

    assertThat(scene.settle().decision.actions())
        .filteredOn(Action.ReportSnapshot.class::isInstance)
        .extracting(report -> ((Action.ReportSnapshot) report).status().state())
        .containsExactly(answer);
  }

  @ParameterizedTest
  @CsvSource({"MANUAL, true", "UPGRADE, false"})
  void flinkMayNotClaimTheSavepointOfAStopThatAUserWantsKept(
      SnapshotTriggerType occasion, boolean left) {
    scene.running().apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    String path = "s3://b/baton-" + scene.status.current().attempt().jobId() + "/1/savepoint-1";
    scene.snapshotsView = snapshotsView(Set.of(), completed(occasion, 1, path));

    scene.triggerEnds(FlinkView.Trigger.State.SUCCEEDED, path).storageHas(path, 2, false);

    assertThat(scene.sent)
        .filteredOn(Action.Release.class::isInstance)
        .last()
        .extracting("restorePath", "leavesSnapshot")
        .containsExactly(path, left);
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://host:8020/state/OURS/chk-5, true",
    "hdfs:///state/OURS/chk-5, true",
    "hdfs://host//state/OURS//chk-5/_metadata, true",
    "hdfs://host:8020/state/theirs/chk-5, true",
    "hdfs://host:8020/state2/theirs/chk-5, false"
  })
  void aSweepKeepsACheckpointThatAnotherResourceNames(String written, boolean kept) {
    scene.root = "hdfs://host:8020/state";
    scene.snapshotsView = SnapshotsView.EMPTY;
    String named = written.replace("OURS", scene.running().status.current().attempt().jobId());
    scene.jobManagerIsDeleted().candidateIsReady().gone(1);
    scene.storageHas(scene.root + "/checkpoints/chk-7", 7, true).flinkSays("RUNNING", 8L);

    scene.snapshotsView =
        new SnapshotsView(List.of(), null, Set.of(named), true, SweeperView.UNSEEN);

    assertThat(scene.settle().status.retention().sweep().keep().contains(named)).isEqualTo(kept);
  }

  private void suspendWithASavepoint() {
    scene.snapshotsView = SnapshotsView.EMPTY;
    scene.running();
    scene.suspended = true;
    scene.apply("v1");
    String path = "/savepoints/baton-" + scene.status.current().attempt().jobId() + "/savepoint-1";
    FlinkView.Savepoint savepoint =
        new FlinkView.Savepoint(path, true, new FlinkView.SnapshotStats(834, 20));
    scene.sees(1, Scene.cluster(1, scene.job("FINISHED", 1L).withSavepoint(savepoint)));
  }

  @Test
  void aNewResourceDoesNotStartEmptyBecauseItsStorageIsUnreadable() {
    scene.apply("v1").candidateIsReady().answers("the listing failed", null, null, List.of());

    assertThat(scene.status.reason()).isEqualTo("StorageUnreachable");
    assertThat(scene.status.current()).isNull();
  }

  @Test
  void aNewResourceStartsBesideAnotherJobsStateWithAWarning() {
    scene
        .apply("v1")
        .candidateIsReady()
        .answersWith(null, List.of("/checkpoints/abc (of shop/refunds)"), null);

    assertThat(scene.action(Action.Release.class).restorePath()).isNull();
    assertThat(scene.events).contains("StateIgnored");
  }

  @Test
  void aJobWhoseLastCheckpointFailsIsNotCancelledWhileTheStorageIsDown() {
    scene.mode = UpgradeMode.LAST_STATE;
    scene
        .running()
        .apply("v2")
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true)
        .triggerEnds(FlinkView.Trigger.State.FAILED, "connection refused")
        .answers("connection refused", null, null, List.of());

    assertThat(scene.status.reason()).isEqualTo("StorageUnreachable");
    assertThat(scene.status.current().stop().underWay()).isFalse();
    assertThat(scene.decision.actions()).isEmpty();
  }

  @Test
  void aHighlyAvailableJobsSavepointIsNotTakenForItsEndUnseen() {
    scene.highlyAvailable = true;
    scene
        .running()
        .apply("v2")
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true)
        .stopsWithSavepoint();
    assertThat(scene.action(Action.Search.class).run()).isNotNull();

    scene.storageHas("/checkpoints/chk-7", 7, true);
    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo("/checkpoints/chk-7");
  }

  @Test
  void anOutageOfTheScheduleIsFollowedByOneSavepoint() {
    scene.snapshotsView = SnapshotsView.EMPTY;
    scene.snapshots = policy(Schedule.parse("0 * * * * ?"), 10);
    scene.running().after(Duration.ofHours(5));

    assertThat(scene.action(Action.CreateSnapshot.class).listing().occasion())
        .isEqualTo(SnapshotTriggerType.PERIODIC);
    scene.snapshotsView = snapshotsView(Set.of(), periodic(1));
    assertThat(scene.after(Duration.ofSeconds(59)).status.snapshots().serial()).isEqualTo(1);
    assertThat(scene.after(Duration.ofSeconds(1)).status.snapshots().serial()).isEqualTo(2);
  }

  @Test
  void whatAnotherResourceNamesDoesNotExpire() {
    scene.snapshots = policy(Optional.empty(), 1);
    scene.running();
    scene.snapshotsView =
        snapshotsView(
            Set.of("periodic-1", "s3a://state/savepoint-2/_metadata"),
            periodic(1),
            periodic(2),
            periodic(3),
            periodic(4));

    assertThat(scene.settle().action(Action.ExpireSnapshot.class).name()).isEqualTo("periodic-3");
  }

  @Test
  void aSavepointIsReportedAlthoughItsTryBeganFromAStaleCountOfFailures() {
    scene.snapshotsView = SnapshotsView.EMPTY;
    scene.running().snapshotsView = snapshotsView(Set.of(), requestThatFailed(0));
    SnapshotsStatus begun = scene.settle().status.snapshots();
    CompletedSnapshot taken =
        new CompletedSnapshot("s3://state/savepoint-1", "job", scene.now, scene.now, 1L, 1L);
    scene.status = scene.status.withSnapshots(begun.withTake(begun.take().withTaken(taken)));
    scene.snapshotsView = snapshotsView(Set.of(), requestThatFailed(1));

    FlinkStateSnapshotStatus reported = scene.settle().action(Action.ReportSnapshot.class).status();

    assertThat(reported.path()).isEqualTo(taken.path());
    assertThat(reported.failures()).isEqualTo(1);
  }

  private SnapshotView requestThatFailed(int times) {
    return request(SnapshotTriggerType.MANUAL, times);
  }

  private SnapshotView request(SnapshotTriggerType occasion, int failures) {
    return new SnapshotView(
        "asked",
        "uid",
        scene.now,
        new FlinkStateSnapshotSpec(null, new SavepointSpec(null, null, false, null), null, -1),
        new FlinkStateSnapshotStatus(
            SnapshotState.TRIGGER_PENDING,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            failures,
            null,
            null),
        occasion,
        0,
        false,
        true);
  }

  private static SnapshotPolicy policy(Optional<Schedule> schedule, int count) {
    return new SnapshotPolicy(
        new SnapshotPolicy.Series(null, schedule, Duration.ofMinutes(1)),
        Scene.DEFAULT_POLICY.snapshots().checkpoints(),
        true,
        false,
        new SnapshotPolicy.History(true, Optional.of(count), Optional.empty(), Optional.empty()));
  }

  private static SnapshotsView snapshotsView(Set<String> claims, SnapshotView... snapshots) {
    return new SnapshotsView(List.of(snapshots), null, claims, false, SweeperView.UNSEEN);
  }

  private SnapshotView periodic(int serial) {
    return completed(SnapshotTriggerType.PERIODIC, serial, "s3://state/savepoint-" + serial);
  }

  private SnapshotView completed(SnapshotTriggerType occasion, int serial, String path) {
    CompletedSnapshot taken = new CompletedSnapshot(path, "job", scene.now, scene.now, 1L, 1L);
    return new SnapshotView(
        "periodic-" + serial,
        "uid-" + serial,
        scene.now,
        new FlinkStateSnapshotSpec(null, new SavepointSpec(null, null, false, null), null, 0),
        FlinkStateSnapshotStatus.completed(taken, null, 0),
        occasion,
        serial,
        false,
        false);
  }
}
