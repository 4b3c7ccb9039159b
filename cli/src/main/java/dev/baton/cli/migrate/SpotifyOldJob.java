package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.SpotifyRules;
import java.util.Optional;

/**
 * A job of the Spotify operator. It is cancelled through an annotation, which takes a savepoint if
 * the spec names a directory.
 *
 * <p>The number of TaskManagers that an HPA has written to the spec is kept. The HPA is not moved.
 */
record SpotifyOldJob() implements OldJob {
  private static final String CANCEL = "job-cancel";

  @Override
  public StopState stopState(JsonNode resource) {
    JsonNode job = resource.at("/status/components/job");
    boolean asked =
        resource.at("/metadata/annotations").path(SpotifyRules.CONTROL).asText().equals(CANCEL);
    String savepoint =
        job.path("finalSavepoint").asBoolean() ? job.path("savepointLocation").textValue() : null;
    // The job's end can reach the status before its savepoint does.
    boolean reported =
        savepoint != null
            || (!asked && !resource.at("/status/savepoint/state").asText().equals("InProgress"));
    if (job.path("state").asText().matches("Cancelled|Succeeded")) {
      return reported ? new Stopped(savepoint) : new Stopping();
    }
    return asked ? new Stopping() : new Running();
  }

  @Override
  public Optional<String> whyUnsafeToStop(JsonNode resource, boolean stateful) {
    if (!resource.at("/status/components/job/state").asText().equals("Running")) {
      return Optional.of("its job is not running");
    }
    // In both cases the Spotify operator cancels without a savepoint.
    if (stateful && !resource.at("/spec/job/savepointsDir").isTextual()) {
      return Optional.of("it has no spec.job.savepointsDir; set that first");
    }
    return stateful && resource.at("/status/savepoint/state").asText().equals("InProgress")
        ? Optional.of("a savepoint is in progress; try again after it")
        : Optional.empty();
  }

  @Override
  public ObjectNode stopPatch(JsonNode resource, boolean stateful) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.withObject("/metadata/annotations").put(SpotifyRules.CONTROL, CANCEL);
    return patch;
  }

  @Override
  public Optional<String> restartPatch() {
    return Optional.of("{\"spec\":{\"job\":{\"fromSavepoint\":\"SAVEPOINT\"}}}");
  }
}
