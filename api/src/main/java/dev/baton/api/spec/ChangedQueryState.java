package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/** What becomes of the state of a query's changed operators. An unknown value drops nothing. */
public enum ChangedQueryState {
  @JsonEnumDefaultValue
  @JsonProperty("Refuse")
  REFUSE,
  @JsonProperty("Drop")
  DROP,
  @JsonProperty("Keep")
  KEEP
}
