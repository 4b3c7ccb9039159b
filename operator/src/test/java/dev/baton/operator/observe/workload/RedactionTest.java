package dev.baton.operator.observe.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
  private static final String TRACE =
      """
      org.apache.flink.runtime.JobException: Recovery is suppressed
      \tat org.apache.flink.Scheduler.fail(Scheduler.java:1)
      Caused by: java.lang.RuntimeException: the sink failed
      Caused by: org.apache.flink.util.SerializedThrowable: java.io.IOException: hunter22-admin was refused
      \tat com.example.Sink.open(Sink.java:1)
      """;

  @Test
  void aLogThatMayHoldASecretKeepsOnlyItsFrame() {
    String log =
        "2026-01-01 00:00:00,123 WARN  org.example.Sink [] - logging in as hunter22\nhunter22\n"
            + TRACE;

    assertThat(Redaction.STRICT.log(log))
        .contains(
            "00:00:00,123 WARN  org.example.Sink\n",
            "Caused by: java.lang.RuntimeException\n",
            "\tat com.example.Sink.open(Sink.java:1)")
        .doesNotContain("hunter22");
  }

  @Test
  void givesTheInnermostCause() {
    assertThat(of("").rootCause(TRACE))
        .isEqualTo("java.io.IOException: hunter22-admin was refused");
  }

  @Test
  void masksAllOfACredentialThatHoldsAnother() {
    Redaction redaction =
        of("flinkConfiguration: {a.password: hunter22, b.password: hunter22-admin}");

    assertThat(redaction.rootCause(TRACE)).isEqualTo("java.io.IOException: ****** was refused");
    assertThat(redaction.lastOutput("no login\nfor hunter22")).isEqualTo("no login for ******");
    assertThat(redaction.toString()).doesNotContain("hunter22");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flinkConfigurationFrom: [{option: db.login, secretKeyRef: {name: db, key: login}}]",
        "podTemplate: {spec: {containers: [{name: a, env: [{name: B, valueFrom: {secretKeyRef: {name: db, key: c}}}]}]}}",
        "podTemplate: {spec: {initContainers: [{name: a, envFrom: [{secretRef: {name: db}}]}]}}",
        "podTemplate: {spec: {volumes: [{name: a, secret: {secretName: db}}]}}"
      })
  void passesOnOnlyTheExceptionsTypeWhenValuesComeFromSecrets(String field) {
    Redaction redaction = of(field);

    assertThat(redaction.rootCause(TRACE))
        .startsWith("java.io.IOException ")
        .contains("withheld")
        .doesNotContain("hunter22");
    assertThat(redaction.lastOutput("hunter22: not found"))
        .contains("withheld")
        .doesNotContain("hunter22");
  }

  @Test
  void keepsTheStartOfALongCauseAndTheEndOfALongLog() {
    String text = "first " + "x".repeat(100_000) + " last";

    assertThat(of("").rootCause(text)).startsWith("first").hasSizeLessThan(1000);
    assertThat(of("").lastOutput(text)).endsWith("last").hasSizeLessThan(1000);
  }

  private static Redaction of(String field) {
    String spec =
        """
        image: flink:2.2
        flinkVersion: v2_2
        jobManager: {resource: {memory: 1g}}
        taskManager: {resource: {memory: 2g}}
        job: {jarURI: /job.jar}
        """;
    Revision revision =
        Revision.of(
            new KubernetesSerialization().unmarshal(spec + field, FlinkDeploymentSpec.class),
            Defaults.NONE);
    return Redaction.of(revision.effective().options(), revision.readsSecrets());
  }
}
