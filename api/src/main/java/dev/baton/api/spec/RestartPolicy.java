package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Whether a job that Flink gave up on is run again. A value from a newer CRD reads as the most
 * cautious one.
 */
public enum RestartPolicy {
  @JsonProperty("OnFailure")
  ON_FAILURE,
  @JsonEnumDefaultValue
  @JsonProperty("Never")
  NEVER
}
