package dev.baton.api.validation;

import static dev.baton.api.Specs.spec;
import static dev.baton.api.Specs.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.Specs;
import dev.baton.api.config.Defaults;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidatorTest {
  private static final Findings NOTHING = new Findings(List.of(), List.of());
  private static final String STATEFUL =
      "{job: {upgradeMode: savepoint}, flinkConfiguration: {state.checkpoints.dir: 's3://b/c', state.savepoints.dir: 's3://b/s'}}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "image: 'registry.example.com:5000/team/flink_job:2.2-java17@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'",
        "{imagePullPolicy: '', serviceAccount: '', job: {entryClass: '', initialSavepointPath: ''}}",
        "job: {jarURI: null, entryClass: com.example.Outer$Job, args: ['', \"a\\n$b #c\"]}",
        "{job: {parallelism: 0}, taskManager: {replicas: 2}}",
        "flinkConfiguration: {execution.checkpointing.dir: 's3://b/c'}",
        "flinkConfiguration: {pekko.ask.timeout: 1 min, akka.ask.timeout: 60s, heartbeat.timeout: PT1M, pipeline.max-parallelism: -1}",
        "flinkConfiguration: {execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION, high-availability.type: NONE, rest.bind-address: 0.0.0.0}",
        "flinkConfiguration: {rest.port: 6123, jobmanager.rpc.port: 8081, kubernetes.entry.path: /start.sh}",
        "flinkConfiguration: {metrics.reporter.prom.port: 9249, s3.endpoint: 'http://minio:9000', security.delegation.tokens.enabled: false, my.password-file: /run/p}",
        "flinkConfigurationFrom: [{option: s3.secret-key, secretKeyRef: {name: s3, key: SECRET_KEY}}]",
        "podTemplate: {apiVersion: v1, kind: Pod, metadata: {name: t, creationTimestamp: null}, spec: {containers: [{name: flink-main-container, env: [{name: PORT, value: 80}], livenessProbe: {tcpSocket: {port: 1}}}]}}",
        "{flinkConfiguration: {state.checkpoints.dir: 'file:///state/c'}, podTemplate: {spec: {volumes: [{name: s, nfs: {server: n, path: /}}], containers: [{name: flink-main-container, volumeMounts: [{name: s, mountPath: /state/}]}]}}}",
        "taskManager: {resource: {memory: 982m, cpu: 500m}}",
        "flinkConfiguration: {state.backend.rocksdb.metrics.num-files-at-level0: true}",
      })
  void aSoundSpecHasNoFindings(String patch) {
    assertThat(Validator.validate("orders", spec(STATEFUL, patch), Defaults.NONE))
        .isEqualTo(NOTHING);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                                  | job: null                                                     | spec.job: cannot be removed or added |
      {}                                                  | job: {savepointRedeployNonce: 1}                              | needs spec.job.initialSavepointPath |
      job: {savepointRedeployNonce: 1}                    | job: {savepointRedeployNonce: 2, initialSavepointPath: /s/1}  | | going back to older state
      job: {savepointRedeployNonce: 1}                    | job: {savepointRedeployNonce: 1, parallelism: 2}              | |
      job: {savepointRedeployNonce: 2}                    | job: {savepointRedeployNonce: 1}                              | | changes nothing if Baton has acted
      job: {savepointRedeployNonce: 1}                    | {}                                                            | |
      {}                                                  | job: {initialSavepointPath: /s/1}                             | | is ignored once the job has run
      {}                                                  | job: {upgradeMode: stateless}                                 | | drops the job's state
      job: {upgradeMode: stateless}                       | {}                                                            | |
      {}                                                  | flinkVersion: v1_20                                           | | may not read state that v2_2 wrote
      flinkVersion: v1_20                                 | {}                                                            | | another major version
      flinkVersion: v2_1                                  | {}                                                            | |
      job: {state: suspended, upgradeMode: last-state}    | flinkVersion: v2_1                                            | suspended by last-state |
      {}                                                  | flinkConfiguration: {pipeline.max-parallelism: 720}           | | maximum parallelism
      {image: null}                                       | {}                                                            | |
      """)
  void aChangeIsJudgedAgainstTheOldSpec(String before, String after, String error, String warning) {
    Findings findings =
        Validator.validateChange(
            "orders", spec(STATEFUL, before), spec(STATEFUL, after), Defaults.NONE);
    assertOnly(error, findings.errors());
    assertOnly(warning, findings.warnings());
  }

  @Test
  void anInvalidSpecThatStaysAsItWasBlocksNothing() {
    assertThat(
            Validator.validateChange(
                "Bad Name", spec("image: null"), spec("image: null"), Defaults.NONE))
        .isEqualTo(NOTHING);
  }

  @Test
  void theDefaultsCountAndAreBlamedForTheirOwnFaults() {
    Defaults defaults =
        new Defaults(
            yaml("{state.checkpoints.dir: 's3://b/c', heartbeat.timeout: soon}"), null, null);
    assertOnly(
        "(operator defaults).flinkConfiguration[heartbeat.timeout] = \"soon\"",
        Validator.validate("orders", spec("job: {upgradeMode: last-state}"), defaults).errors());
    assertThat(
            Validator.validate(
                "orders",
                spec(
                    "job: {upgradeMode: last-state}",
                    "flinkConfiguration: {heartbeat.timeout: 1 min}"),
                defaults))
        .isEqualTo(NOTHING);
  }

  @Test
  void aFindingIsOneLineWithPathValueAndFix() {
    assertThat(
            Validator.validate(
                    "orders",
                    spec("taskManager: {resource: {memory: \"2\\ngigs\\u200b\"}}"),
                    Defaults.NONE)
                .errors())
        .singleElement()
        .hasToString(
            "spec.taskManager.resource.memory = \"2\\ngigs\\u200b\": is not a memory size; write it like 2048m, 2g or 2Gi");
  }

  @Test
  void anOptionWithoutAValueIsNamed() {
    assertOnly(
        "[pipeline.name]: has no value",
        Validator.validate(
                "orders", spec("flinkConfiguration: {pipeline.name: null}"), Defaults.NONE)
            .warnings());
  }

  @Test
  void whatIsBeyondTheLimitsGetsOnlyThatError() {
    ObjectNode many = Specs.tree("image: null");
    IntStream.rangeClosed(0, SizeLimits.MAX_VALUES)
        .forEach(i -> many.withObjectProperty("flinkConfiguration").put("k" + i, i));
    assertOnly(
        "spec.flinkConfiguration: has more than 5000 values",
        Validator.validate("orders", Specs.read(many), Defaults.NONE).errors());

    String longDirectory =
        "flinkConfiguration: {state.savepoints.dir: 'file://" + "/a".repeat(3000) + "'}";
    assertOnly(
        "is longer than 4096",
        Validator.validate("orders", spec(longDirectory), Defaults.NONE).errors());

    ObjectNode large = Specs.tree();
    ArrayNode args =
        large.withObjectProperty("job").putArray("args").add("x".repeat(SizeLimits.MAX_BYTES));
    assertThat(Validator.validate("orders", Specs.read(large), Defaults.NONE)).isEqualTo(NOTHING);
    args.add("x");
    assertOnly(
        "spec.job.args: is larger than 256 KiB",
        Validator.validate("orders", Specs.read(large), Defaults.NONE).errors());
  }

  @Test
  void aFloodOfFindingsIsCutShort() {
    ObjectNode tree = Specs.tree();
    IntStream.range(0, 1000).forEach(i -> tree.withObject("/podTemplate/spec").put("k" + i, i));
    List<Finding> errors = Validator.validate("orders", Specs.read(tree), Defaults.NONE).errors();
    assertThat(errors)
        .hasSize(FindingCollector.MAX_FINDINGS + 1)
        .last()
        .asString()
        .contains("more problems");
  }

  private static void assertOnly(String fragment, List<Finding> findings) {
    if (fragment == null) {
      assertThat(findings).isEmpty();
    } else {
      assertThat(findings).singleElement().asString().contains(fragment);
    }
  }
}
