package dev.baton.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;

/** A FlinkStateSnapshot, at the time it was read. What is absent reads as "". */
public record Listed(JsonNode resource) {
  public String name() {
    return resource.at("/metadata/name").asText();
  }

  public String state() {
    return status("state");
  }

  public boolean isComplete() {
    return state().equals("COMPLETED");
  }

  public String path() {
    return status("path");
  }

  /** MANUAL, PERIODIC or UPGRADE. */
  public String occasion() {
    return label("snapshot.trigger-type");
  }

  public String status(String field) {
    return resource.path("status").path(field).asText();
  }

  public String label(String key) {
    return resource.at("/metadata/labels").path(key).asText();
  }

  String created() {
    return resource.at("/metadata/creationTimestamp").asText();
  }

  int serial() {
    return resource.at("/metadata/labels").path("flink.baton.dev/serial").asInt();
  }

  @Override
  public String toString() {
    return name() + " " + resource.path("status");
  }
}
