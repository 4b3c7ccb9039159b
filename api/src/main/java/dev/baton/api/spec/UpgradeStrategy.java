package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Whether the new cluster starts beside the old one or after it. A value from a newer CRD reads as
 * the most cautious one.
 */
public enum UpgradeStrategy {
  @JsonProperty("Auto")
  AUTO,
  @JsonEnumDefaultValue
  @JsonProperty("Handover")
  HANDOVER,
  @JsonProperty("Recreate")
  RECREATE
}
