package dev.baton.e2e.backends;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Slow;
import dev.baton.e2e.harness.SmallDisk;
import dev.baton.examples.ledger.audit.Run;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** RocksDB's files reach the new TaskManagers before the old job stops. */
@Full
@Scenario
@Slow
class StagingIT {
  private static final int RECORDS_THAT_FILL_THE_STATE = 1000;
  private static final String DEFERRED = "Compactions wait, since";
  private static final String LINKED = ".*Linked \\d{8,} staged bytes.*";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void eachTaskRestoresFromTheFilesOnItsTaskManager() {
    manifest =
        sandbox
            .manifest("ballast", Flink.V1_20)
            .withoutUpgradeMode()
            .with("/spec/job/entryClass", "dev.baton.testjob.BallastJob")
            .argument("megabytes", "200")
            .parallelism(2)
            .option("taskmanager.numberOfTaskSlots", "1")
            .option("state.backend.type", "rocksdb")
            .option("execution.checkpointing.incremental", "true")
            .option("execution.checkpointing.interval", "10s");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
    Await.until("the state is full", () -> job.written(run) > RECORDS_THAT_FILL_THE_STATE);
    job.awaitCheckpointed(run);

    List<Pod> old = job.pods("taskmanager");
    sandbox.apply(manifest.label("v2"));
    // Every fourth checkpoint would otherwise have RocksDB rewrite all of so small a state.
    Await.until(
        "the old job compacts later",
        () -> old.stream().allMatch(pod -> log(pod).contains(DEFERRED)));
    awaitIntactSuccessor();

    // The job may delete a small file of the last round before it is fetched.
    assertThat(job.awaitEvent("StateStaged")).matches(".* (1[89]|2\\d)\\d of [12]\\d\\d MiB.*");
    assertThat(job.status().restoredFrom()).contains("/chk-");
    job.awaitOneCluster(2);
    assertThat(job.pods("taskmanager"))
        .allSatisfy(pod -> assertThat(log(pod)).containsPattern(LINKED));
  }

  @Test
  @Order(2)
  void anUndoRestoresFromTheFilesThatEachTaskHasLeft() {
    sandbox.apply(manifest.label("bad").argument("mistake", "state-type"));
    job.await("the rollback", status -> status.reason().equals("RolledBack"));

    upgrade(manifest.label("v2"));

    job.awaitOneCluster(2);
    assertThat(job.pods("taskmanager"))
        .allSatisfy(
            pod ->
                assertThat(log(pod).lines().filter(line -> line.matches(LINKED)))
                    .as("the upgrade's restore and the undo's")
                    .hasSize(2));
    Await.until(
        "the job compacts as usual",
        () ->
            !sandbox
                .kubectl("get", "pods", "-ojsonpath={..metadata.annotations}")
                .contains("defer-compactions"));
  }

  @Test
  @Order(3)
  void aTaskManagerThatIsKilledMeanwhileCostsNoState() {
    String oldCluster = job.status().cluster();
    sandbox.apply(manifest.label("v3")).awaitReason("StagingState");

    Node.killJvm(newPods("taskmanager", oldCluster).findFirst().orElseThrow());

    awaitIntactSuccessor();
  }

  @Test
  @Order(4)
  void killingTheSubmitterAndThenATaskManagerOfTheOldJobCostsNoState() {
    int first =
        sandbox
            .apply(manifest.label("v3b"))
            .awaitReason("StagingState")
            .json()
            .at("/candidate/attempt/number")
            .asInt();
    Node.killJvm(
        job.pods("submitter").stream()
            .filter(pod -> pod.label("flink.baton.dev/attempt").equals(Integer.toString(first)))
            .findFirst()
            .orElseThrow());
    job.await(
        "staging by the next try",
        status ->
            status.json().at("/candidate/stagedState").isObject()
                && status.json().at("/candidate/attempt/number").asInt() > first,
        "SubmitterLost");

    Node.killJvm(job.servingPod("taskmanager"));

    awaitIntactSuccessor();
  }

  @Test
  @Order(5)
  void noMoreIsStagedThanHalfOfWhatItsVolumeAllows() {
    List<String> before = job.events("StateStaged");

    upgrade(withRocksDbOn("emptyDir: {sizeLimit: 160Mi}").label("v4"));

    assertThat(job.events("StateStaged"))
        .filteredOn(event -> !before.contains(event))
        .singleElement()
        .satisfies(
            event ->
                assertThat(Integer.parseInt(event.replaceFirst(".* have (\\d+) of .*", "$1")))
                    .isBetween(1, 160));
  }

  @Test
  @Order(6)
  void aDiskThatFillsMeanwhileCostsNoState() {
    SmallDisk disk = new SmallDisk(sandbox, "disk");
    String oldCluster = job.status().cluster();
    sandbox.apply(
        withRocksDbOn("hostPath: {path: " + disk.hostPath() + "}")
            .label("v5")
            .with("/spec/podTemplate/spec/nodeSelector/kubernetes.io~1hostname", Node.NAME));
    Await.until("staging has begun", () -> disk.hasFile("*/baton-staged-*"));
    // The round goes on without the submitter, but the handover does not.
    Pod submitter = newPods("submitter", oldCluster).findFirst().orElseThrow();
    Node.freezeJvm(submitter);
    // A download that fails removes its own file, which would leave nothing to give way.
    Await.until("a file is whole", () -> disk.hasFile("*/baton-staged-*.receipt"));

    disk.fill();
    Await.until(
        "the staged files have given way",
        () ->
            newPods("taskmanager", oldCluster)
                .anyMatch(pod -> log(pod).contains("disk is filling up")));
    disk.makeRoom();
    Node.thawJvmIfAny(submitter);

    awaitIntactSuccessor();
  }

  private Manifest withRocksDbOn(String volume) {
    return manifest
        .option("state.backend.rocksdb.localdir", "/rocksdb")
        .append("/spec/podTemplate/spec/volumes", "{name: db, " + volume + "}")
        .append(
            "/spec/podTemplate/spec/containers/0/volumeMounts", "{name: db, mountPath: /rocksdb}");
  }

  private Stream<Pod> newPods(String component, String oldCluster) {
    return job.pods(component).stream().filter(pod -> !pod.cluster().equals(oldCluster));
  }

  private void upgrade(Manifest next) {
    sandbox.apply(next);
    awaitIntactSuccessor();
  }

  private void awaitIntactSuccessor() {
    run = job.awaitRunAfter(run);
    Await.until("every key is read", () -> job.written(run) > run.lowest() + 1000);
    assertIntact(job);
  }

  private String log(Pod pod) {
    return sandbox.kubectl("logs", pod.name());
  }
}
