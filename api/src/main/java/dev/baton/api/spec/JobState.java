package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Whether the user wants the job to run. A value from a newer CRD reads as the most cautious one.
 */
@JsonFormat(with = JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
public enum JobState {
  @JsonEnumDefaultValue
  @JsonProperty("running")
  RUNNING,
  @JsonProperty("suspended")
  SUSPENDED
}
