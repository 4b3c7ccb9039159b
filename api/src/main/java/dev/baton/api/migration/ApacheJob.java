package dev.baton.api.migration;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.baton.api.spec.DepthLimitedJson;
import org.jspecify.annotations.Nullable;

/** The state of the job of an Apache FlinkDeployment or FlinkSessionJob. */
public sealed interface ApacheJob {
  String API_VERSION = "flink.apache.org/v1beta1";

  /** There is no such resource, or it is a session cluster. */
  record Absent() implements ApacheJob {}

  /** Baton lacks the permission to read the resource. */
  record Forbidden() implements ApacheJob {}

  /**
   * A FlinkBlueGreenDeployment of that name has the job, in a FlinkDeployment of each colour.
   *
   * @param suspended whether all of those are, and have ended
   */
  record BlueGreen(boolean suspended) implements ApacheJob {}

  /** It runs, or the Apache operator may run it at any moment. */
  record Running(@Nullable String jobId, boolean suspending) implements ApacheJob {}

  /**
   * It is suspended, and has ended.
   *
   * @param savepoint its final state; null if it was suspended without recording one
   * @param stateless whether its state was dropped on purpose
   */
  record Suspended(@Nullable String savepoint, boolean stateless) implements ApacheJob {}

  static ApacheJob of(JsonNode resource) {
    if (!resource.at("/spec/job").isObject()) {
      return new Absent();
    }
    JsonNode status = resource.path("status");
    JsonNode reconciled = reconciledSpec(resource).path("job");
    boolean asked = resource.at("/spec/job/state").asText().equals("suspended");
    // Midway through an upgrade the status says suspended too, and a new job may be starting.
    boolean ended =
        reconciled.path("state").asText().equals("suspended")
            && status.at("/reconciliationStatus/state").asText().matches("DEPLOYED|ROLLED_BACK")
            && status.at("/jobStatus/state").asText().matches("FINISHED|CANCELED|FAILED|SUSPENDED");
    if (!asked || !ended) {
      // The id is checked because it becomes part of a path.
      String jobId = status.at("/jobStatus/jobId").asText();
      return new Running(jobId.matches("[0-9a-f]{32}") ? jobId : null, asked);
    }
    // The recorded upgradeMode is the one with which the job was suspended. Unless it is savepoint,
    // the path in status is that of an older savepoint.
    String mode = reconciled.path("upgradeMode").asText("stateless");
    String path = status.at("/jobStatus/upgradeSavepointPath").asText("");
    if (path.isEmpty()) {
      path = status.at("/jobStatus/savepointInfo/lastSavepoint/location").asText("");
    }
    return new Suspended(
        mode.equals("savepoint") && path.contains("/") ? path : null, mode.equals("stateless"));
  }

  /** The spec as it was last deployed, with what the autoscaler chose; or a missing node. */
  static JsonNode reconciledSpec(JsonNode resource) {
    try {
      return DepthLimitedJson.mapper()
          .readTree(resource.at("/status/reconciliationStatus/lastReconciledSpec").asText(""))
          .path("spec");
    } catch (JsonProcessingException unreadable) {
      return MissingNode.getInstance();
    }
  }
}
