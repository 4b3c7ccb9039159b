package dev.baton.operator.revision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** The specs whose revisions the tests compare. */
public final class Specs {
  static final KubernetesSerialization YAML = new KubernetesSerialization();

  private static final String SMALL =
      """
      image: flink:2.2
      flinkVersion: v2_2
      jobManager: {resource: {memory: 1g}}
      taskManager: {resource: {memory: 2g}}
      job: {jarURI: "local:///job.jar"}
      """;

  private Specs() {}

  public static FlinkDeploymentSpec pinned() {
    return YAML.unmarshal(
        Specs.class.getResourceAsStream("pinned.spec.yaml"), FlinkDeploymentSpec.class);
  }

  /** A small spec, with the fields of a YAML object laid over it. */
  static Revision with(String fields) {
    ObjectNode spec = YAML.unmarshal(SMALL, ObjectNode.class);
    overlay(spec, YAML.unmarshal("---\n" + fields, JsonNode.class));
    return Revision.of(YAML.convertValue(spec, FlinkDeploymentSpec.class), Defaults.NONE);
  }

  private static void overlay(ObjectNode base, JsonNode over) {
    over.forEachEntry(
        (name, value) -> {
          if (base.get(name) instanceof ObjectNode inner) {
            overlay(inner, value);
          } else {
            base.set(name, value);
          }
        });
  }
}
