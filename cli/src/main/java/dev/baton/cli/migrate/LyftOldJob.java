package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A job of the Lyft operator, which stops only when its resource is deleted. A finalizer keeps that
 * resource readable until the job runs under Baton.
 *
 * <p>That operator cancels the job with a savepoint and does not stop it, so a few records may be
 * repeated.
 */
record LyftOldJob() implements OldJob {
  static final String FINALIZER = "flink.baton.dev/migration";
  private static final String LYFTS_FINALIZER = "job.finalizers.flink.k8s.io";

  @Override
  public StopState stopState(JsonNode resource) {
    if (!resource.at("/metadata/deletionTimestamp").isTextual()) {
      return new Running();
    }
    String savepoint = resource.at("/status/savepointPath").asText("");
    // With deleteMode None the finalizer goes while the job runs on.
    boolean ended =
        finalizers(resource).noneMatch(LYFTS_FINALIZER::equals)
            && !resource.at("/spec/deleteMode").asText().equals("None");
    return ended ? new Stopped(savepoint.isEmpty() ? null : savepoint) : new Stopping();
  }

  @Override
  public Optional<String> whyUnsafeToStop(JsonNode resource, boolean stateful) {
    if (resource.at("/spec/deploymentMode").asText().equals("BlueGreen")) {
      return Optional.of(
          "under BlueGreen it takes its last savepoint without stopping, and may run two jobs");
    }
    // A savepoint path that is left from an update would be mistaken for the final savepoint.
    boolean settled =
        resource.at("/status/phase").asText().equals("Running")
            && resource.at("/status/savepointPath").asText("").isEmpty()
            && finalizers(resource).anyMatch(LYFTS_FINALIZER::equals);
    return settled ? Optional.empty() : Optional.of("it is not at rest in the phase Running");
  }

  @Override
  public ObjectNode stopPatch(JsonNode resource, boolean stateful) {
    ObjectNode patch = finalizerPatch(resource, true);
    patch.withObject("/spec").put("deleteMode", stateful ? "Savepoint" : "ForceCancel");
    return patch;
  }

  @Override
  public Optional<String> restartPatch() {
    return Optional.empty();
  }

  /** The merge patch that adds or removes our finalizer. */
  static ObjectNode finalizerPatch(JsonNode resource, boolean held) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    ArrayNode list = patch.withArray("/metadata/finalizers");
    finalizers(resource).filter(name -> !name.equals(FINALIZER)).forEach(list::add);
    if (held) {
      list.add(FINALIZER);
    }
    return patch;
  }

  private static Stream<String> finalizers(JsonNode resource) {
    return resource.at("/metadata/finalizers").valueStream().map(JsonNode::asText);
  }
}
