package dev.baton.cli;

import static dev.baton.cli.Invocation.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the kubelet or an entry point replaced under the old operator, and Baton does not. */
class ConvertVariablesTest {
  @TempDir Path directory;

  @Test
  void spotifysProgramGetsWhatTheKubeletGaveIt() throws IOException {
    Invocation result =
        spotify(
            """
              hadoopConfig: {configMapName: hadoop}
              envVars:
                - {name: HOST, value: kafka}
                - {name: ADDRESS, value: "$(HOST):9092"}
                - {name: RELEASE, value: "7"}
                - {name: TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}
              job:
                jarFile: /jars/job-$(RELEASE).jar
                args: [$(ADDRESS), $$(HOST), $(OTHER), $(HADOOP_CONF_DIR), $(TOKEN), $HOST]
            """);
    JsonNode job = result.documents().get(0).at("/spec/job");

    assertThat(job.path("jarURI").asText()).isEqualTo("local:///jars/job-7.jar");
    assertThat(job.path("args"))
        .isEqualTo(yaml("['kafka:9092', $(HOST), $(OTHER), /etc/hadoop/conf, $(TOKEN), $HOST]"));
    assertThat(result.out()).startsWith("# TO DO: spec.job.args[4] has a $(NAME)");
    assertThat(result.err())
        .contains("args[0] is written as the program got it", "args[2] has a $(NAME)")
        .doesNotContain("args[5]");
  }

  @Test
  void aVariableThatEnvFromMayGiveIsLeftToDo() throws IOException {
    assertThat(
            spotify("  envFrom: [{secretRef: {name: s}}]\n  job: {jarFile: /a.jar, args: [$(A)]}")
                .out())
        .startsWith("# TO DO: spec.job.args[0]");
  }

  @Test
  void apachesArgumentsHadVariablesOnlyInStandaloneMode() throws IOException {
    String manifest =
        """
        apiVersion: flink.apache.org/v1beta1
        kind: FlinkDeployment
        metadata: {name: orders}
        spec:
          mode: standalone
          podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: A, value: b}]}]}}
          job: {args: [$(A)]}
        """;

    assertThat(convert(manifest).documents().get(0).at("/spec/job/args/0").asText()).isEqualTo("b");
    assertThat(
            convert(manifest.replace("standalone", "native"))
                .documents()
                .get(0)
                .at("/spec/job/args/0")
                .asText())
        .isEqualTo("$(A)");
  }

  @Test
  void lyftsOptionsGetWhatTheEntryPointGaveThem() throws IOException {
    Invocation result =
        convert(
            """
            apiVersion: flink.k8s.io/v1beta1
            kind: FlinkApplication
            metadata: {name: rides}
            spec:
              image: rides:1
              flinkVersion: "1.20"
              jarName: rides.jar
              parallelism: 1
              flinkConfig:
                state.savepoints.dir: s3://${BUCKET}/$APP_NAME
                s3.secret-key: ${KEY}
                metrics.reporter.a.host: $HOST_IP
                env.java.opts.all: -Dbucket=$BUCKET
              jobManagerConfig: &role
                envConfig:
                  env: [{name: BUCKET, value: b}, {name: KEY, valueFrom: {secretKeyRef: {name: s3, key: key}}}]
              taskManagerConfig: *role
            """);
    JsonNode spec = result.documents().get(0).path("spec");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(spec.at("/flinkConfiguration/execution.checkpointing.dir").asText())
        .isEqualTo("s3://b/rides/checkpoints");
    assertThat(spec.at("/flinkConfiguration/env.java.opts.all").asText()).endsWith("$BUCKET");
    assertThat(spec.path("flinkConfigurationFrom"))
        .isEqualTo(yaml("[{option: s3.secret-key, secretKeyRef: {name: s3, key: key}}]"));
    assertThat(result.err()).contains("[metrics.reporter.a.host] seems to name a variable");
  }

  private Invocation spotify(String spec) throws IOException {
    return convert(
        "apiVersion: flinkoperator.k8s.io/v1beta1\nkind: FlinkCluster\nmetadata: {name: clicks}\nspec:\n  image: {name: 'flink:1.20'}\n"
            + spec);
  }

  private Invocation convert(String manifest) throws IOException {
    return Invocation.onText(directory, "convert", manifest);
  }
}
