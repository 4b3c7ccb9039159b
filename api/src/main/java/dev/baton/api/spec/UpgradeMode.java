package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What a change does with the job's state. A value from a newer CRD reads as the most cautious one.
 */
public enum UpgradeMode {
  @JsonProperty("stateless")
  STATELESS,
  @JsonEnumDefaultValue
  @JsonProperty("savepoint")
  SAVEPOINT,
  @JsonProperty("last-state")
  LAST_STATE
}
