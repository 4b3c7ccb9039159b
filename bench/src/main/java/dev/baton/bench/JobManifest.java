package dev.baton.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** The FlinkDeployment that the benchmarks apply. */
public final class JobManifest {
  private JobManifest() {}

  /** Its storage is that directory under the pods' /flink-data */
  public static ObjectNode of(String apiVersion, String name, String storage) {
    ObjectNode manifest =
        new KubernetesSerialization()
            .unmarshal(JobManifest.class.getResourceAsStream("job.yaml"), ObjectNode.class);
    manifest.put("apiVersion", apiVersion).withObject("/metadata").put("name", name);
    manifest
        .withObject("/spec/flinkConfiguration")
        .put("state.checkpoints.dir", "file:///flink-data/" + storage + "/checkpoints")
        .put("state.savepoints.dir", "file:///flink-data/" + storage + "/savepoints");
    manifest
        .withArray("/spec/job/args")
        .add("--label")
        .add("v0")
        .add("--output")
        .add("/flink-data/" + storage + "/output");
    return manifest;
  }

  /** A JSON patch that makes the smallest possible upgrade. */
  public static String relabel(int version) {
    return replace("/spec/job/args/1", TextNode.valueOf("v" + version));
  }

  /** A JSON patch that replaces one value. */
  public static String replace(String path, JsonNode value) {
    ArrayNode patch = JsonNodeFactory.instance.arrayNode();
    patch.addObject().put("op", "replace").put("path", path).set("value", value);
    return patch.toString();
  }
}
