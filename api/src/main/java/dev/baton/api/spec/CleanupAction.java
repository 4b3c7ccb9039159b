package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What is left of the cluster of a job that has ended. A value from a newer CRD reads as the most
 * cautious one.
 */
public enum CleanupAction {
  @JsonEnumDefaultValue
  @JsonProperty("KeepCluster")
  KEEP_CLUSTER,
  @JsonProperty("DeleteTaskManager")
  DELETE_TASK_MANAGER,
  @JsonProperty("DeleteCluster")
  DELETE_CLUSTER
}
