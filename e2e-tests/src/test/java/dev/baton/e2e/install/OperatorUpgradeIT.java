package dev.baton.e2e.install;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Listed;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Baton itself is upgraded under resources that an earlier release has started. */
@Full
@Isolated
@Scenario
class OperatorUpgradeIT {
  private static final EarlierRelease EARLIER =
      new EarlierRelease("221135913edc5890e8449958aeeb696ff8c77be8");

  private static final String SESSION_JOB =
      """
      apiVersion: flink.baton.dev/v1beta1
      kind: FlinkSessionJob
      metadata:
        name: hosted
      spec:
        deploymentName: session
        flinkConfiguration:
          execution.checkpointing.dir: file:///state/hosted/checkpoints
          execution.checkpointing.savepoint-dir: file:///state/hosted/savepoints
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Release release;
  private DeployedJob running;
  private DeployedJob suspended;
  private DeployedJob session;
  private DeployedJob sessionJob;
  private DeployedJob recreated;
  private Run recreatedRun;
  private Run runningRun;
  private Run suspendedRun;
  private Run sessionJobRun;
  private Listed snapshot;

  @Test
  @Order(1)
  void theEarlierReleaseStartsOneOfEach() throws IOException {
    release = Release.borrowedFor(sandbox);
    EARLIER.install();

    suspended = sandbox.apply(suspendedManifest());
    running = sandbox.apply(runningManifest());
    session = sandbox.apply(sandbox.session("session", Flink.V2_2));
    sessionJob = sandbox.sessionJob("hosted");
    sandbox.apply(sessionJobManifest());

    suspendedRun = suspended.awaitRunning();
    sandbox.apply(suspendedManifest().with("/spec/job/state", "suspended")).awaitReady("Suspended");
    recreated = sandbox.apply(sandbox.manifest("recreated", Flink.V2_2));
    recreatedRun = recreated.awaitRunning();
    runningRun = running.awaitRunning();
    snapshot = running.takeSavepoint("kept");
    sessionJobRun = sessionJob.awaitRunning();
    session.awaitReady("Running");
    Await.untilAsserted("three clusters and no other pod", () -> assertThat(pods()).hasSize(6));

    // The operator's StoredResourcesTest and the submitter's StoredRecordsTest open copies of
    // these.
    Path stored = Files.createDirectories(Cluster.ROOT.resolve("e2e-tests/target/stored"));
    Files.writeString(
        stored.resolve("resources.yaml"),
        sandbox.kubectl("get", "batondep,flinksessionjobs.flink.baton.dev,batonsnp", "-oyaml"));
    Files.writeString(
        stored.resolve("revisions.yaml"),
        sandbox.kubectl(
            "get", "controllerrevisions", "--selector=!controller.kubernetes.io/hash", "-oyaml"));
    Path records = recreated.state().resolve("checkpoints").resolve(recreatedRun.jobId());
    for (String record : List.of("baton-attempt.json", "baton-release.json")) {
      Files.write(stored.resolve(record), Files.readAllBytes(records.resolve(record)));
    }
  }

  @Test
  @Order(2)
  void upgradingBatonDisturbsNone() {
    List<String> pods = pods();
    int podsSoFar = sandbox.podHistory().all().size();
    String templates = templates();
    List<String> earlier = Operator.pods().stream().map(Pod::uid).toList();
    Instant since = Instant.now();

    release.upgrade("--force-conflicts");
    // The step that CHANGELOG.md asks for.
    for (String namespace : List.of("default", Operator.NAMESPACE)) {
      Cluster.kubectl(
          "-n",
          namespace,
          "delete",
          "rolebinding",
          "flink-high-availability",
          "--ignore-not-found");
    }
    Await.until("the new release leads", () -> !earlier.contains(Operator.leader().uid()));
    Await.until("it has looked at them", () -> Operator.reconciles() >= 4);

    Await.throughout(
        Duration.ofSeconds(10),
        "no pod is replaced or restarted",
        () -> assertThat(pods()).isEqualTo(pods));
    assertThat(sandbox.podHistory().all()).hasSize(podsSoFar);
    assertThat(templates()).isEqualTo(templates);
    running.assertUndisturbed(runningRun, since);
    sessionJob.assertUndisturbed(sessionJobRun, since);
    assertThat(running.awaitReady("Running").jobId()).isEqualTo(runningRun.jobId());
    assertThat(sessionJob.awaitReady("Running").jobId()).isEqualTo(sessionJobRun.jobId());
    session.awaitReady("Running");
    suspended.awaitReady("Suspended");
  }

  @Test
  @Order(3)
  void theRunningJobIsUpgradedWithItsState() {
    Run old = runningRun;
    runningRun = sandbox.apply(runningManifest().label("v2")).awaitRunAfter(old);

    assertIntact(running).hasRuns("v1", "v2").handsOver(old, runningRun).repeatsNothing();
  }

  @Test
  @Order(4)
  void theSuspendedJobResumes() {
    Run next = sandbox.apply(suspendedManifest()).awaitRunAfter(suspendedRun);

    assertIntact(suspended).handsOver(suspendedRun, next).repeatsNothing();
  }

  @Test
  @Order(5)
  void theSessionJobIsUpgradedOnTheOldCluster() {
    Pod jobManager = session.pods("jobmanager").get(0);

    Run next = sandbox.apply(sessionJobManifest().label("v2")).awaitRunAfter(sessionJobRun);

    assertIntact(sessionJob).hasRuns("v1", "v2").handsOver(sessionJobRun, next).repeatsNothing();
    assertThat(session.pods("jobmanager")).extracting(Pod::uid).containsExactly(jobManager.uid());
  }

  @Test
  @Order(6)
  void theSnapshotCanBeGoneBackTo() {
    Run next =
        sandbox
            .apply(
                runningManifest()
                    .label("v2")
                    .with("/spec/job/initialSnapshotName", snapshot.name())
                    .with("/spec/job/savepointRedeployNonce", 1))
            .awaitRunAfter(runningRun);

    assertThat(running.status().restoredFrom()).isEqualTo(snapshot.path());
    assertIntact(running).resumesAfter(1, next);
    assertThat(next.lowest()).isLessThan(running.written(runningRun));
  }

  @Test
  @Order(7)
  void aResourceWithOnlyTheEarlierReleasesRecordsCanBeCreatedAgain() {
    long written = recreated.written(recreatedRun);
    recreated.deleteAndAwaitNothingLeft();
    Run next = sandbox.apply(sandbox.manifest("recreated", Flink.V2_2)).awaitRunAfter(recreatedRun);

    assertIntact(recreated).resumesAfter(written, next);
  }

  /** To the earlier release this is a stateless job that takes no checkpoints. */
  private Manifest runningManifest() {
    return sandbox
        .manifest("running", Flink.V2_2)
        .withoutUpgradeMode()
        .withoutOption("execution.checkpointing.interval");
  }

  private Manifest suspendedManifest() {
    return sandbox.manifest("suspended", Flink.V2_2);
  }

  private Manifest sessionJobManifest() {
    return Manifest.parse(SESSION_JOB)
        .with("/spec/job", sandbox.manifest("hosted", Flink.V2_2).json().at("/spec/job"));
  }

  /** Each with its UID and its containers' restarts. */
  private List<String> pods() {
    return Stream.of(running, suspended, session, sessionJob, recreated)
        .flatMap(job -> job.pods().stream())
        .map(pod -> pod + " " + pod.uid() + " " + pod.json().findValuesAsText("restartCount"))
        .distinct()
        .toList();
  }

  private String templates() {
    return sandbox.kubectl("get", "statefulsets", "-ojsonpath={.items[*].spec.template}");
  }
}
