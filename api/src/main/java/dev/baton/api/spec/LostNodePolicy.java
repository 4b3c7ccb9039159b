package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Whether a pod on an unreachable node is replaced in the end. A value from a newer CRD reads as
 * the most cautious one.
 */
public enum LostNodePolicy {
  @JsonProperty("Replace")
  REPLACE,
  @JsonEnumDefaultValue
  @JsonProperty("Wait")
  WAIT
}
