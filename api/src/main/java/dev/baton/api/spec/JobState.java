package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Whether the user wants the job to run. A value from a newer CRD reads as the most cautious one.
 */
public enum JobState {
  @JsonEnumDefaultValue
  @JsonProperty("running")
  RUNNING,
  @JsonProperty("suspended")
  SUSPENDED
}
