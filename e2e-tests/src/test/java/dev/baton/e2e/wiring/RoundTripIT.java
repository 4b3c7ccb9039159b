package dev.baton.e2e.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Core;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.operator.reconcile.FullStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The installed CRD stores every field of the model. No operator runs, so none acts on them. */
@Core
@Isolated
class RoundTripIT {
  private static final String MANIFEST =
      """
      metadata: {name: full}
      spec:
        image: localhost/no-such-image:1
        imagePullPolicy: IfNotPresent
        flinkVersion: v2_2
        serviceAccount: default
        restartNonce: -1
        flinkConfiguration:
          execution.checkpointing: {interval: 10s, dir: "s3://state/checkpoints", savepoint-dir: "s3://state/savepoints"}
          taskmanager.numberOfTaskSlots: 2
          my: {flag: true, list: [a, b], text: "a \\"b\\" $c #d: é\\ne"}
        flinkConfigurationFrom:
          - {option: s3.secret-key, secretKeyRef: {name: storage, key: secret}}
        podTemplate: {metadata: {labels: {team: shop}}}
        jobManager:
          replicas: 1
          resource: {cpu: 0.5, memory: 1024m}
          podTemplate: {spec: {nodeSelector: {pool: small}}}
        taskManager:
          replicas: 2
          resource: {cpu: 500m, memory: 2Gi}
          podTemplate: {spec: {nodeSelector: {pool: large}}}
        job:
          jarURI: local:///job.jar
          entryClass: com.example.Job
          args: [--name, two words]
          parallelism: 4
          upgradeMode: last-state
          state: suspended
          initialSavepointPath: s3://state/savepoints/savepoint-1
          savepointRedeployNonce: 1767225600123456789
          allowNonRestoredState: true
          restartPolicy: Never
          lostNodePolicy: Wait
        upgrade: {strategy: Recreate, waitForRoom: 1 min}
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aFullSpecAndStatusReadBackAsTheyWereWritten() throws ReflectiveOperationException {
    FlinkDeployment written =
        new KubernetesSerialization().unmarshal(MANIFEST, FlinkDeployment.class);
    assertSet("spec", written.getSpec());
    var resources =
        Cluster.client().resources(FlinkDeployment.class).inNamespace(sandbox.namespace());
    int replicas = Math.max(1, Operator.pods().size());
    sandbox.repairAfterwards(() -> Operator.scale(replicas));
    sandbox.repairAfterwards(() -> resources.withName("full").delete());
    Operator.scale(0);

    FlinkDeployment created = resources.resource(written).create();
    created.setStatus(FullStatus.sample());
    resources.resource(created).updateStatus();

    FlinkDeployment read = resources.withName("full").require();
    assertThat(read.getSpec()).isEqualTo(written.getSpec());
    assertThat(read.getStatus()).isEqualTo(FullStatus.sample());
  }

  private static void assertSet(String path, Object value) throws ReflectiveOperationException {
    assertThat(value).as(path + " in this test's manifest").isNotNull();
    if (value instanceof List<?> items) {
      assertSet(path + "[0]", items.get(0));
    } else if (value instanceof Record) {
      for (RecordComponent field : value.getClass().getRecordComponents()) {
        assertSet(path + "." + field.getName(), field.getAccessor().invoke(value));
      }
    }
  }
}
