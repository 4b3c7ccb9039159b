package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/** The Apache operator's two ways to start pods. Baton has one, for both. */
public enum DeploymentMode {
  @JsonProperty("native")
  NATIVE,
  @JsonEnumDefaultValue
  @JsonProperty("standalone")
  STANDALONE
}
