package dev.baton.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;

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

  /**
   * A JSON patch that also replaces the job's last argument and its value, which are at that index.
   */
  public static String relabel(int version, int index, List<String> argument) {
    ArrayNode patch = JsonNodeFactory.instance.arrayNode();
    patch
        .addObject()
        .put("op", "replace")
        .put("path", "/spec/job/args/1")
        .put("value", "v" + version);
    for (int i = 0; i < argument.size(); i++) {
      patch
          .addObject()
          .put("op", "replace")
          .put("path", "/spec/job/args/" + (index + i))
          .put("value", argument.get(i));
    }
    return patch.toString();
  }

  /** A JSON patch that makes the smallest possible upgrade. */
  public static String relabel(int version) {
    return relabel(version, 0, List.of());
  }
}
