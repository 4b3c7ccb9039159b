package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How an autoscaled job stands, in one word. */
public enum AutoscalerState {
  /** There are too few samples to tell yet. */
  @JsonProperty("Measuring")
  MEASURING,
  /** The job has the size that its load calls for. */
  @JsonProperty("Balanced")
  BALANCED,
  /** A step is under way. */
  @JsonProperty("Rescaling")
  RESCALING,
  /** Another size would be better, and is not applied. */
  @JsonProperty("Advising")
  ADVISING,
  /** A vertex cannot keep up, and cannot grow. */
  @JsonProperty("Limited")
  LIMITED,
  /** Flink's metrics are missing or incomplete. */
  @JsonProperty("NoMetrics")
  NO_METRICS;

  /** As status spells it. */
  public String text() {
    return switch (this) {
      case MEASURING -> "Measuring";
      case BALANCED -> "Balanced";
      case RESCALING -> "Rescaling";
      case ADVISING -> "Advising";
      case LIMITED -> "Limited";
      case NO_METRICS -> "NoMetrics";
    };
  }
}
