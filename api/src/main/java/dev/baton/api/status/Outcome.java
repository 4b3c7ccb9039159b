package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The ways in which an attempt ends. */
public enum Outcome {
  /** Baton stopped or cancelled it. */
  @JsonProperty("Stopped")
  STOPPED,
  /** Someone else stopped or cancelled it. */
  @JsonProperty("Cancelled")
  CANCELLED,
  /** It reached the end of its input. */
  @JsonProperty("Finished")
  FINISHED,
  /** Flink gave up on it. */
  @JsonProperty("Failed")
  FAILED,
  /** Its JobManager no longer knows it. */
  @JsonProperty("Lost")
  LOST
}
