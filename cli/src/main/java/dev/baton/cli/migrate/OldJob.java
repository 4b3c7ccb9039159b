package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.Peer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job under another operator: how to read its resource, and how to stop it through that. */
sealed interface OldJob permits ApacheOldJob, SpotifyOldJob, LyftOldJob {
  /** How far its stop has come. */
  sealed interface Standing {}

  record Running() implements Standing {}

  record Stopping() implements Standing {}

  /** The savepoint is null if it left no final one. */
  record Stopped(@Nullable String savepoint) implements Standing {}

  static OldJob of(Peer peer) {
    return switch (peer) {
      case APACHE, APACHE_SESSION_JOB -> new ApacheOldJob();
      case SPOTIFY -> new SpotifyOldJob();
      case LYFT -> new LyftOldJob();
    };
  }

  Standing standing(JsonNode resource);

  /** Why asking it to stop now might cost its state. */
  Optional<String> obstacle(JsonNode resource, boolean stateful);

  /** The merge patch that asks for the stop. */
  ObjectNode stop(JsonNode resource, boolean stateful);

  /**
   * The merge patch to its spec that runs it again from SAVEPOINT; empty if it must be created
   * anew.
   */
  Optional<String> restart();
}
