package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.Peer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job under another operator: how to read its resource, and how to stop it through that. */
sealed interface OldJob permits ApacheOldJob, BlueGreenOldJob, SpotifyOldJob, LyftOldJob {
  /** How far its stop has come. */
  sealed interface Standing {}

  record Running() implements Standing {}

  record Stopping() implements Standing {}

  /** The savepoint is null if it left no final one. */
  record Stopped(@Nullable String savepoint) implements Standing {}

  static OldJob of(Peer peer, KubernetesClient client) {
    return switch (peer) {
      case APACHE, APACHE_SESSION_JOB -> new ApacheOldJob();
      case APACHE_BLUE_GREEN -> new BlueGreenOldJob(client);
      case SPOTIFY -> new SpotifyOldJob();
      case LYFT -> new LyftOldJob();
    };
  }

  Standing standing(JsonNode resource);

  /** Why asking it to stop now might cost its state. */
  Optional<String> obstacle(JsonNode resource, boolean stateful);

  /** The merge patch that asks for the stop. */
  ObjectNode stop(JsonNode resource, boolean stateful);

  /** Removes what could run the job again, once it has stopped. */
  default void makeWay(JsonNode resource) {}

  /** The resource whose status describes the job. */
  default JsonNode deployed(JsonNode resource) {
    return resource;
  }

  /** The name of the resource that has its JobManager. */
  default String cluster(JsonNode resource) {
    return resource.at("/spec/deploymentName").asText(resource.at("/metadata/name").asText());
  }

  /**
   * The merge patch to its spec that runs it again from SAVEPOINT; empty if it must be created
   * anew.
   */
  Optional<String> restart();
}
