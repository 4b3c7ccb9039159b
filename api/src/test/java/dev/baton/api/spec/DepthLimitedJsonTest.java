package dev.baton.api.spec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.Specs;
import dev.baton.api.config.Defaults;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Validator;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DepthLimitedJsonTest {
  private final KubernetesSerialization serialization = DepthLimitedJson.serialization();

  static Stream<String> storable() {
    return Stream.of(
        "{\"a\":".repeat(9000) + "1" + "}".repeat(9000),
        "{\"a\":" + "[".repeat(9000) + "]".repeat(9000) + "}",
        "{\"" + "k".repeat(100_000) + "\":1}");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("storable")
  void whatKubernetesStoresIsReadCopiedAndRefused(String tree) {
    String event =
        """
        {"type":"ADDED","object":{"apiVersion":"example.com/v1","kind":"Any","metadata":{"managedFields":[{"fieldsV1":%s}],"name":"orders"},
        "spec":{"flinkConfiguration":%s,"image":"flink"}}}"""
            .formatted(tree, tree);

    var resource =
        (GenericKubernetesResource)
            serialization.clone(serialization.unmarshal(event, WatchEvent.class).getObject());
    FlinkDeploymentSpec spec =
        serialization.convertValue(resource.get("spec"), FlinkDeploymentSpec.class);

    assertThat(resource.getMetadata().getName()).isEqualTo("orders");
    assertThat(spec.image()).isEqualTo("flink");
    assertThat(Validator.validate("orders", spec, Defaults.NONE).errors())
        .extracting(Finding::path)
        .containsExactly("spec.flinkConfiguration");
  }

  @Test
  void anOrdinarySpecIsReadWhole() {
    ObjectNode tree =
        Specs.tree("podTemplate: {spec: {containers: [{name: a, env: [{name: B, value: c}]}]}}");
    assertThat(serialization.unmarshal(tree.toString(), FlinkDeploymentSpec.class))
        .isEqualTo(Specs.read(tree));
  }
}
