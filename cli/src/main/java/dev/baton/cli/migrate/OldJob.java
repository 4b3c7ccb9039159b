package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.OldKind;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job under another operator: how to read its resource, and how to stop it through that. */
sealed interface OldJob permits ApacheOldJob, BlueGreenOldJob, SpotifyOldJob, LyftOldJob {
  /** How far the job's stop has come. */
  sealed interface StopState {}

  record Running() implements StopState {}

  record Stopping() implements StopState {}

  /** The savepoint is null if it left no final one. */
  record Stopped(@Nullable String savepoint) implements StopState {}

  static OldJob of(OldKind oldKind, KubernetesClient client) {
    return switch (oldKind) {
      case APACHE, APACHE_SESSION_JOB -> new ApacheOldJob();
      case APACHE_BLUE_GREEN -> new BlueGreenOldJob(client);
      case SPOTIFY -> new SpotifyOldJob();
      case LYFT -> new LyftOldJob();
    };
  }

  StopState stopState(JsonNode resource);

  /** Why stopping the job now might lose its state; empty if it is safe. */
  Optional<String> whyUnsafeToStop(JsonNode resource, boolean stateful);

  /** The merge patch that asks for the stop. */
  ObjectNode stopPatch(JsonNode resource, boolean stateful);

  /** Removes what could run the job again, once it has stopped. */
  default void removeLeftovers(JsonNode resource) {}

  /** The resource whose status describes the job. */
  default JsonNode deployed(JsonNode resource) {
    return resource;
  }

  /** The name of the resource that owns the job's JobManager. */
  default String cluster(JsonNode resource) {
    return resource.at("/spec/deploymentName").asText(resource.at("/metadata/name").asText());
  }

  /**
   * The merge patch that runs the job again from the placeholder SAVEPOINT; empty if its resource
   * must be created anew.
   */
  Optional<String> restartPatch();
}
