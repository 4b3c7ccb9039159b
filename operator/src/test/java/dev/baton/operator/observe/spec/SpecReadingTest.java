package dev.baton.operator.observe.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.observation.Intent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class SpecReadingTest {
  @Test
  void nothingThatAnInvalidSpecSaysCounts() {
    FlinkDeployment resource =
        new KubernetesSerialization()
            .unmarshal(
                """
        metadata: {name: orders, uid: u, generation: 2}
        spec:
          flinkVersion: v2_2
          flinkConfiguration: {kubernetes.operator.job.savepoint-on-deletion: true}
          job: {lostNodePolicy: Wait}
        """,
                FlinkDeployment.class);

    Intent intent =
        SpecReading.of(resource, Defaults.NONE)
            .intent(
                resource,
                new KubernetesSerialization()
                    .unmarshal(
                        "acceptedSettings: {spec.job.upgradeMode: LAST_STATE}",
                        FlinkDeploymentStatus.class),
                new Revisions());

    assertThat(intent.spec()).isNull();
    assertThat(intent.invalid()).contains("spec.image");
    assertThat(intent.policy().lostNodePolicy()).isEqualTo(LostNodePolicy.REPLACE);
    assertThat(intent.policy().savepointOnDeletion()).isFalse();
    assertThat(intent.policy().upgradeMode()).isEqualTo(UpgradeMode.LAST_STATE);
  }
}
