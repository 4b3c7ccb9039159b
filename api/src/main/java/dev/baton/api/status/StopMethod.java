package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The ways to stop a job. */
public enum StopMethod {
  /** Stop with a savepoint. */
  @JsonProperty("Savepoint")
  SAVEPOINT,
  /** Take a checkpoint; a cancel follows. */
  @JsonProperty("Checkpoint")
  CHECKPOINT,
  /** Cancel, which retains the checkpoints. */
  @JsonProperty("Cancel")
  CANCEL
}
