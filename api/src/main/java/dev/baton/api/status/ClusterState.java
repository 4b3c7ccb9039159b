package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a cluster is to have pods. */
public enum ClusterState {
  /** Without pods until the old cluster has made room. */
  @JsonProperty("Reserved")
  RESERVED,
  /** With pods. */
  @JsonProperty("Up")
  UP,
  /** Scaled to zero. This is never undone. */
  @JsonProperty("Retired")
  RETIRED
}
