package dev.baton.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class SpecCheckTest {
  private static LiveJob passed(String passedCheck) {
    String yaml =
        """
        metadata: {name: baton-check-1, generation: 1}
        spec: {job: {}}
        status:
          observedGeneration: 1
          ready: true
          conditions: [{type: Ready, status: "True", reason: CheckPassed, message: It fits.}]
          passedCheck: %s
        """
            .formatted(passedCheck);
    return new LiveJob(
        null, new KubernetesSerialization().unmarshal(yaml, LiveJob.type("FlinkDeployment")));
  }

  @Test
  void aPassCountsOnlyIfTheOperatorHasUnderstoodTheRequestToOpen() {
    LiveJob notOpened = passed("{generation: 1, message: It fits.}");
    LiveJob opened = passed("{generation: 1, message: It fits., openedOperators: 2}");

    assertThat(SpecCheck.resultOf(notOpened, false).passed()).isTrue();
    assertThat(SpecCheck.resultOf(opened, true).passed()).isTrue();
    assertThatThrownBy(() -> SpecCheck.resultOf(notOpened, true))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContaining("cannot open operators");
  }
}
