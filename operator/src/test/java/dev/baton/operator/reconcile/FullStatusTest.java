package dev.baton.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.observation.SubmitterState;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullStatusTest {
  private static final KubernetesSerialization JSON = LenientReading.serialization();
  private static final JsonNode SCHEMA =
      JSON.unmarshal(
              FlinkDeployment.class.getResourceAsStream(
                  "/META-INF/fabric8/flinkdeployments.flink.baton.dev-v1.yml"),
              JsonNode.class)
          .requiredAt("/spec/versions/0/schema/openAPIV3Schema/properties");

  /** A field that it left out could be missing from an old CRD without the probe noticing. */
  @Test
  void setsEveryFieldOfTheModel() throws ReflectiveOperationException {
    assertSet("status", FullStatus.sample());
  }

  @Test
  void readsBackAsItWasWritten() {
    assertThat(JSON.unmarshal(JSON.asJson(FullStatus.sample()), FlinkDeploymentStatus.class))
        .isEqualTo(FullStatus.sample());
  }

  @ParameterizedTest
  @ValueSource(strings = {"restartNonce", "savepointRedeployNonce"})
  void statusHoldsEveryNonceThatASpecCan(String nonce) {
    JsonNode inSpec = SCHEMA.path("spec").findValue(nonce);

    assertThat(SCHEMA.path("status").findValues(nonce))
        .isNotEmpty()
        .allSatisfy(
            inStatus -> {
              assertThat(inStatus.required("minimum")).isEqualTo(inSpec.required("minimum"));
              assertThat(inStatus.required("maximum")).isEqualTo(inSpec.required("maximum"));
            });
  }

  @Test
  void statusHoldsAnyCheckpointTimeoutThatMainSets() {
    SubmitterState.Graph graph =
        new SubmitterState.Graph(
            true,
            true,
            Long.MAX_VALUE,
            1,
            null,
            null,
            null,
            null,
            1,
            false,
            null,
            false,
            null,
            null);

    assertThat(graph.checkpointTimeoutMillis())
        .isLessThanOrEqualTo(
            SCHEMA.findValue("checkpointTimeoutMillis").required("maximum").asLong());
  }

  private static void assertSet(String path, Object value) throws ReflectiveOperationException {
    assertThat(value).as(path).isNotNull().isNotIn(false, 0, 0L, "", List.of());
    if (value instanceof List<?> items) {
      assertSet(path + "[0]", items.get(0));
    } else if (value instanceof Record) {
      for (RecordComponent field : value.getClass().getRecordComponents()) {
        assertSet(path + "." + field.getName(), field.getAccessor().invoke(value));
      }
    }
  }
}
