package dev.baton.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;

/** The status of a FlinkDeployment, at the time it was read. What is absent reads as "". */
public record Status(JsonNode resource) {
  public JsonNode json() {
    return resource.path("status");
  }

  /** Whether it speaks of the newest spec. */
  public boolean isCurrent() {
    return json().path("observedGeneration").asLong(-1)
        == resource.at("/metadata/generation").asLong();
  }

  /** Whether the condition Ready, Reconciling or Stalled is true. */
  public boolean is(String type) {
    return condition(type).path("status").asText().equals("True");
  }

  public String reason() {
    return condition("Ready").path("reason").asText();
  }

  public String message() {
    return condition("Ready").path("message").asText();
  }

  public String phase() {
    return json().path("phase").asText();
  }

  public String jobId() {
    return json().at("/jobStatus/jobId").asText();
  }

  /** The number of the cluster that serves. */
  public String cluster() {
    return json().at("/current/attempt/cluster").asText();
  }

  public String restoredFrom() {
    return json().at("/current/launch/restoredFrom/path").asText();
  }

  private JsonNode condition(String type) {
    return json()
        .path("conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  @Override
  public String toString() {
    return phase() + ", " + reason() + ": " + message();
  }
}
