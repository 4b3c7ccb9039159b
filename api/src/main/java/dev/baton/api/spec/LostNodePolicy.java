package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Whether a pod on an unreachable node is replaced in the end. A value from a newer CRD reads as
 * the most cautious one.
 */
@JsonFormat(with = JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
public enum LostNodePolicy {
  @JsonProperty("Replace")
  REPLACE,
  @JsonEnumDefaultValue
  @JsonProperty("Wait")
  WAIT
}
