package dev.baton.cli;

import static dev.baton.cli.Invocation.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each field of the Spotify and Lyft operators either changes the result, or is named. */
class ConvertFieldsTest {
  private static final String SPOTIFY =
      "{apiVersion: flinkoperator.k8s.io/v1beta1, kind: FlinkCluster, metadata: {name: a}, spec: {image: {name: 'flink:1.20'}, job: {jarFile: /a.jar, savepointsDir: 's3://b/s'}}}";
  private static final String LYFT =
      "{apiVersion: flink.k8s.io/v1beta1, kind: FlinkApplication, metadata: {name: a}, spec: {image: 'flink:1.20', jarName: a.jar, flinkConfig: {state.savepoints.dir: 's3://b/s'}}}";

  /** A line has a value, and then the fields that take it. Braces list the parents of a field. */
  private static final String SPOTIFYS_FIELDS =
      """
      x => image/name image/pullPolicy serviceAccountName batchSchedulerName batchScheduler/name batchScheduler/queue batchScheduler/priorityClassName
      x => hadoopConfig/configMapName hadoopConfig/mountPath gcpConfig/serviceAccount/secretName gcpConfig/serviceAccount/keyFile gcpConfig/serviceAccount/mountPath
      x => logConfig/log4j-cli.properties logConfig/logback-console.xml flinkProperties/own taskManager/deploymentType jobManager/ingress/hostFormat jobManager/ingress/tlsSecretName
      x => job/jarFile job/className job/pyFile job/pyFiles job/pyModule job/fromSavepoint job/savepointsDir job/savepointFormatType job/restartPolicy
      x => job/cleanupPolicy/afterJobSucceeds job/cleanupPolicy/afterJobFails job/cleanupPolicy/afterJobCancelled
      '2.2' => flinkVersion
      NodePort => jobManager/accessScope
      Application => job/mode
      [x] => job/args job/classPath
      77 => revisionHistoryLimit podDisruptionBudget/minAvailable podDisruptionBudget/maxUnavailable taskManager/horizontalPodAutoscaler/maxReplicas
      77 => job/maxStateAgeToRestoreSeconds job/autoSavepointSeconds job/savepointGeneration job/parallelism
      77 => {jobManager,taskManager}/replicas {jobManager,taskManager}/memoryOffHeapRatio {jobManager,taskManager}/memoryOffHeapMin {jobManager,taskManager}/memoryProcessRatio
      77 => {jobManager,taskManager}/ports/rpc {jobManager,taskManager}/ports/query jobManager/ports/blob jobManager/ports/ui taskManager/ports/data
      true => job/allowNonRestoredState job/noLoggingToStdout job/cancelRequested jobManager/ingress/useTls
      false => recreateOnUpdate job/takeSavepointOnUpdate
      {a: b} => jobManager/ServiceAnnotations jobManager/ServiceLabels jobManager/ingress/annotations {jobManager,taskManager,job}/nodeSelector {jobManager,taskManager,job}/podLabels {jobManager,taskManager,job}/podAnnotations
      {a: b} => {jobManager,taskManager,job}/affinity {jobManager,taskManager,job}/securityContext {jobManager,taskManager}/livenessProbe {jobManager,taskManager}/readinessProbe
      {limits: {memory: 9Gi}} => {jobManager,taskManager,job}/resources
      [{name: x}] => image/pullSecrets envVars envFrom {jobManager,taskManager}/extraPorts {jobManager,taskManager}/sidecars {jobManager,taskManager}/volumeClaimTemplates
      [{name: x}] => {jobManager,taskManager,job}/volumes {jobManager,taskManager,job}/volumeMounts {jobManager,taskManager,job}/initContainers {jobManager,taskManager,job}/tolerations {jobManager,taskManager,job}/hostAliases
      """;

  private static final String LYFTS_FIELDS =
      """
      x => image imagePullPolicy serviceAccountName flinkConfig/own jarName entryClass programArgs savepointInfo/savepointLocation savepointPath
      x => deploymentMode restartNonce deleteMode scaleMode tearDownVersionHash
      '2.2' => flinkVersion
      77 => parallelism rpcPort blobPort queryPort uiPort metricsQueryPort maxCheckpointRestoreAgeSeconds jobManagerConfig/replicas taskManagerConfig/taskSlots
      0.1 => {jobManagerConfig,taskManagerConfig}/offHeapMemoryFraction jobManagerConfig/systemMemoryFraction
      true => savepointDisabled allowNonRestoredState forceRollback fallbackWithoutState
      {a: b} => securityContext {jobManagerConfig,taskManagerConfig}/nodeSelector {jobManagerConfig,taskManagerConfig}/affinity
      {limits: {memory: 9Gi}} => {jobManagerConfig,taskManagerConfig}/resources
      [{name: x}] => imagePullSecrets volumes volumeMounts {jobManagerConfig,taskManagerConfig}/tolerations {jobManagerConfig,taskManagerConfig}/envConfig/env {jobManagerConfig,taskManagerConfig}/envConfig/envFrom
      """;

  @TempDir Path directory;

  static Stream<Arguments> fields() {
    return Stream.concat(fields(SPOTIFY, SPOTIFYS_FIELDS), fields(LYFT, LYFTS_FIELDS));
  }

  private static Stream<Arguments> fields(String manifest, String table) {
    return table
        .lines()
        .map(line -> line.split(" => ", 2))
        .flatMap(
            row ->
                Stream.of(row[1].split(" "))
                    .flatMap(ConvertFieldsTest::underEachParent)
                    .map(field -> Arguments.of(field, row[0], manifest)));
  }

  private static Stream<String> underEachParent(String field) {
    int end = field.indexOf('}');
    return end < 0
        ? Stream.of(field)
        : Stream.of(field.substring(1, end).split(","))
            .map(parent -> parent + field.substring(end + 1));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("fields")
  void isCarriedOrNamed(String field, String value, String manifest) throws IOException {
    ObjectNode changed = (ObjectNode) yaml(manifest);
    JsonPointer pointer = JsonPointer.compile("/spec/" + field);
    changed.withObject(pointer.head()).set(pointer.last().getMatchingProperty(), yaml(value));

    Invocation without = Invocation.onText(directory, "convert", manifest);
    Invocation with = Invocation.onText(directory, "convert", changed.toString());

    assertThat(with.out()).as(with.err()).contains("kind: FlinkDeployment");
    assertThat(with)
        .satisfiesAnyOf(
            carried -> assertThat(carried.out()).isNotEqualTo(without.out()),
            named ->
                assertThat(named.err())
                    .contains("spec." + field.replace('/', '.') + " is not carried"));
  }
}
