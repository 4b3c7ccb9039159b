package dev.baton.api.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.Specs;
import dev.baton.api.config.Credentials;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Options for devices, claims and artifacts that are incomplete or malformed. */
class PodOptionsTest {
  private static final String GPU =
      "flinkConfiguration: {external-resources: gpu, external-resource.gpu.amount: 1, external-resource.gpu.kubernetes.config-key: example.com/gpu}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flinkConfiguration: {external-resources: [gpu]}",
        "flinkVersion: v2_3",
        "{flinkConfiguration: {external-resource.gpu.kubernetes.config-key: null}, taskManager: {resource: null, resources: {limits: {memory: 2Gi, example.com/gpu: 1}}}}"
      })
  void aCompleteOneHasNoFindings(String patch) {
    assertThat(Validator.validate("orders", Specs.spec(GPU, patch), Defaults.NONE))
        .isEqualTo(new Findings(List.of(), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          external-resource.gpu.amount: null                | get none
          external-resource.gpu.amount: 0                   | get none
          external-resource.gpu.kubernetes.config-key: null | do not ask Kubernetes
          external-resource.fpga.amount: 1                  | is in external-resources
          external-resource.gpu.yarn.config-key: yarn.io/gpu | has no effect
          user.artifacts.artifacts-list: /a.jar             | has no effect
          kubernetes.client.io-pool-size: 4                 | has no effect
          kubernetes.persistent-volume-claim-read-only: true | has no effect without
          """)
  void anIncompleteOneIsWarnedAbout(String option, String advice) {
    Findings findings = Validator.validate("orders", with(option), Defaults.NONE);

    assertThat(findings.errors()).isEmpty();
    assertThat(findings.warnings()).singleElement().asString().contains(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          external-resource.gpu.amount: 0.5                        | use a whole number
          external-resource.gpu.kubernetes.config-key: wrong       | like nvidia.com/gpu
          kubernetes.persistent-volume-claims: wrong               | my-claim:/path
          kubernetes.persistent-volume-claims: 'wrong:data'        | my-claim:/path
          kubernetes.persistent-volume-claims: 'wrong:/opt/baton'  | my-claim:/path
          """)
  void aMalformedOneIsRefusedAndLeftOutOfAStoredSpecsPods(String option, String advice) {
    FlinkDeploymentSpec spec = with(option);

    assertThat(Validator.validate("orders", spec, Defaults.NONE).errors())
        .singleElement()
        .asString()
        .contains(advice);
    assertThat(Validator.validateStored("orders", spec, Defaults.NONE).errors()).isEmpty();
    assertThat(EffectiveSpec.of(spec, Defaults.NONE).taskManager().podTemplate().toString())
        .doesNotContain("wrong", "0.5");
  }

  @Test
  void theHeadersForArtifactsAreMasked() {
    FlinkDeploymentSpec spec = with("user.artifacts.http-headers: 'Team:a,Key:hunter22'");

    assertThat(Credentials.in(FlinkOptions.of(spec.flinkConfiguration()))).contains("hunter22");
  }

  private static FlinkDeploymentSpec with(String option) {
    return Specs.spec(GPU, "flinkConfiguration: {" + option + "}");
  }
}
