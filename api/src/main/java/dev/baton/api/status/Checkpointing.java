package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a job takes checkpoints. */
public enum Checkpointing {
  /** At an interval. */
  @JsonProperty("Periodic")
  PERIODIC,
  /** A streaming job without an interval. */
  @JsonProperty("OnRequest")
  ON_REQUEST,
  /** A batch job. */
  @JsonProperty("Never")
  NEVER
}
