package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a prepared version takes over by itself. An unknown value makes it wait. */
public enum Promotion {
  @JsonProperty("Automatic")
  AUTOMATIC,
  @JsonEnumDefaultValue
  @JsonProperty("Manual")
  MANUAL
}
