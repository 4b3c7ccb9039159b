package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The kinds of step that the autoscaler takes. */
public enum ScalingKind {
  /** A vertex cannot keep up. */
  @JsonProperty("Grow")
  GROW,
  /** Fewer TaskManagers will do. */
  @JsonProperty("Shrink")
  SHRINK,
  /** The bounds, a quota or the schedule call for another size, whatever the load. */
  @JsonProperty("Fit")
  FIT,
  /** The step before has brought no gain, or the job fails since. */
  @JsonProperty("Undo")
  UNDO,
  /** The spec takes the parallelism back. */
  @JsonProperty("Reset")
  RESET
}
