package dev.baton.e2e.upgrade;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Core;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job on Flink 1.20 whose main() expects what it would have in application mode. */
@Core
@Scenario
class ApplicationIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void startsOnFlink120() {
    sandbox.kubectl("create", "configmap", "settings", "--from-literal=greeting=from a volume");
    manifest =
        sandbox
            .manifest("ledger", Flink.V1_20)
            .argument("note-env", "GREETING")
            .argument("note-file", "/settings/greeting")
            .withYaml(
                "/spec/jobManager/podTemplate",
                """
          spec:
            containers:
              - name: flink-main-container
                env: [{name: GREETING, value: "from the JobManager's `environment`; $HOME"}]
                volumeMounts: [{name: settings, mountPath: /settings}]
            volumes:
              - {name: settings, configMap: {name: settings}}
          """)
            // Otherwise the JobManager's list of volumes is merged with the common one by position.
            .option("kubernetes.operator.pod-template.merge-arrays-by-name", "true");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    sandbox.kubectl("wait", "--for=condition=Ready", "batondep/ledger", "--timeout=10s");
    assertThat(job.rest("/")).contains("Apache Flink Web Dashboard");
    assertThat(Cluster.yaml(job.rest("/overview")).path("flink-version").asText())
        .startsWith("1.20");
    assertIntact(job).hasRuns("v1").startsEmpty(run);
  }

  @Test
  @Order(2)
  void mainSeesTheJobManagersEnvironmentAndVolumes() {
    assertThat(job.switchboard("v1").readNote("env"))
        .hasValue("from the JobManager's `environment`; $HOME");
    assertThat(job.switchboard("v1").readNote("file")).hasValue("from a volume");
  }

  @Test
  @Order(3)
  void theJobsOwnVersionOfALibraryWinsOverFlinks() {
    assertThat(job.switchboard("v1").readNote("library-in-main")).hasValue("job");
    assertThat(job.switchboard("v1").readNote("library-in-task")).hasValue("job");
  }

  @Test
  @Order(4)
  void aSecondExecuteIsNamedAndStartsNoSecondJob() {
    long checkpointed = job.awaitCheckpointed(run);
    sandbox.apply(manifest.label("v2").upgradeMode("last-state").argument("then", "execute-again"));

    Status stalled = job.awaitRefused("MultipleJobs");

    assertThat(stalled.message()).contains("second job");
    run = job.awaitOutputOf(stalled.jobId());
    assertIntact(job).hasRuns("v1", "v2").resumesAfter(checkpointed, run);
  }
}
