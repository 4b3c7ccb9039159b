package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What a change does with the job's state. A value from a newer CRD reads as the most cautious one.
 */
@JsonFormat(with = JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
public enum UpgradeMode {
  @JsonProperty("stateless")
  STATELESS,
  @JsonEnumDefaultValue
  @JsonProperty("savepoint")
  SAVEPOINT,
  @JsonProperty("last-state")
  LAST_STATE
}
