package dev.baton.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class LenientReadingTest {

  @Test
  void aResourceIsReadAsItsOwnClass() {
    KubernetesSerialization json = LenientReading.serialization();

    Object read = json.unmarshal(json.asJson(new FlinkDeployment()), FlinkDeployment.class);

    assertThat(read).isInstanceOf(FlinkDeployment.class);
  }
}
