package dev.baton.operator.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a submitter and a sweeper get of a JobManager's disk at /disk. */
class InheritedDisksTest {
  private static final String JOB_MANAGER =
      """
      jobManager:
        resource: {memory: 1g}
        podTemplate:
          spec:
            containers: [{name: flink-main-container, volumeMounts: [{name: own, mountPath: /disk}]}]
            volumes: [{name: own, persistentVolumeClaim: {claimName: jm}}]
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ReadWriteOncePod | false | {}
          ReadWriteOncePod | false | job: {jarURI: /disk/job.jar}
          ReadWriteOnce    | false | {}
          unknown          | true  | {}
          ReadWriteOnce    | false | job: {jarURI: /disk2/job.jar}
          ReadWriteOnce    | false | flinkConfiguration: {io.tmp.dirs: /disk, env.log.dir: /disk/log, blob.storage.directory: /disk, env.java.opts.all: '-XX:HeapDumpPath=/disk'}
          ReadWriteMany    | true  | {}
          ReadOnlyMany     | true  | {}
          ReadWriteOnce    | true  | job: {jarURI: 'local:///disk/job.jar'}
          unknown          | true  | job: {jarURI: /job.jar, args: [--rules=/disk/rules.json]}
          ReadWriteOnce    | true  | flinkConfiguration: {state.savepoints.dir: 'file:///disk/savepoints'}
          ReadWriteOnce    | true  | flinkConfiguration: {security.kerberos.login.keytab: /disk/keytab}
          ReadWriteOnce    | true  | flinkConfiguration: {containerized.master.env.CREDENTIALS: /disk/key.json}
          ReadWriteOnce    | true  | taskManager: {resource: {memory: 2g}, podTemplate: {spec: {volumes: [{name: b, persistentVolumeClaim: {claimName: jm}}]}}}
          ReadWriteOnce    | true  | submitter: {podTemplate: {spec: {volumes: [{name: own, persistentVolumeClaim: {claimName: jm}}]}}}
          """)
  void aSingleWritersClaimIsKeptOnlyWhereItIsNeeded(String mode, boolean kept, String fields) {
    ObjectNode spec = Rendering.yaml(JOB_MANAGER).setAll(Rendering.yaml(fields));
    Map<String, String> claims = mode.equals("unknown") ? Map.of() : Map.of("jm", mode);
    Rendering rendering = Rendering.of(spec).in(new GivenNamespace(new ObjectMeta(), claims));

    assertThat(rendering.jobManager().getSpec().getVolumes().get(0).getPersistentVolumeClaim())
        .isNotNull();
    for (PodTemplateSpec pod : List.of(rendering.submitter(), rendering.sweeper())) {
      assertThat(pod.getSpec().getVolumes().get(0).getPersistentVolumeClaim() != null)
          .isEqualTo(kept);
      assertThat(pod.getSpec().getVolumes().get(0).getEmptyDir() == null).isEqualTo(kept);
    }
  }

  @Test
  void aDiskWithTheJobsLibrariesDrawsTheSubmitterToTheJobManagersNode() {
    PodSpec pod =
        Rendering.of(JOB_MANAGER.replace("/disk", "/opt/flink/usrlib")).submitter().getSpec();

    assertThat(pod.getVolumes().get(0).getPersistentVolumeClaim()).isNotNull();
    assertThat(
            pod.getAffinity().getPodAffinity().getPreferredDuringSchedulingIgnoredDuringExecution())
        .singleElement()
        .satisfies(
            term ->
                assertThat(term.getPodAffinityTerm().getLabelSelector().getMatchLabels())
                    .containsEntry(Labels.COMPONENT, Labels.JOB_MANAGER));
  }

  @Test
  void norAreDisksWithoutAClaimRawDevicesOrHostPortsInherited() {
    PodSpec pod =
        Rendering.of(
                """
                jobManager:
                  resource: {memory: 1g}
                  podTemplate:
                    spec:
                      containers:
                        - {name: flink-main-container, volumeDevices: [{name: own, devicePath: /dev/a}]}
                        - {name: proxy, image: proxy, ports: [{containerPort: 80, hostPort: 80}]}
                      volumes: [{name: own, gcePersistentDisk: {pdName: jm}}]
                """)
            .submitter()
            .getSpec();

    assertThat(pod.getVolumes().get(0).getEmptyDir()).isNotNull();
    assertThat(pod.getContainers().get(0).getVolumeDevices()).isEmpty();
    assertThat(pod.getContainers().get(1).getPorts().get(0).getHostPort()).isNull();
  }
}
