package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkVersion;
import dev.baton.cli.Terminal;
import dev.baton.cli.manifest.Document;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Another operator's resource as Baton's.
 *
 * @param notes what could not be carried, and what was written out to keep its meaning
 * @param required what the user must see to before it can run
 */
public record Conversion(Document result, List<String> notes, List<String> required) {
  public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  /** Converts a resource. A version of Flink, if given, takes the place of its own. */
  public static Conversion of(Peer peer, Document old, @Nullable String flinkVersion) {
    Draft draft = new Draft(old.json().path("spec"));
    ObjectNode metadata =
        old.json().path("metadata") instanceof ObjectNode given
            ? given.deepCopy().retain("name", "namespace", "labels", "annotations")
            : JsonNodeFactory.instance.objectNode();
    if (metadata.path("annotations") instanceof ObjectNode annotations) {
      annotations.remove(List.of(LAST_APPLIED, SpotifyRules.CONTROL));
    }
    metadata.removeIf(value -> value.isNull() || (value.isObject() && value.isEmpty()));
    String kind = peer == Peer.APACHE_SESSION_JOB ? "FlinkSessionJob" : "FlinkDeployment";
    String version = draft.take("/flinkVersion").asText("");
    switch (peer) {
      case APACHE, APACHE_SESSION_JOB -> ApacheRules.apply(draft, kind);
      case SPOTIFY -> SpotifyRules.apply(draft, old.name());
      case LYFT -> LyftRules.apply(draft, metadata);
    }
    if (peer != Peer.APACHE_SESSION_JOB) {
      version(draft, flinkVersion == null ? version : flinkVersion);
    }
    ObjectNode result =
        JsonNodeFactory.instance.objectNode().put("apiVersion", Document.BATON).put("kind", kind);
    result.set("metadata", metadata);
    ObjectNode spec = result.putObject("spec");
    Stream.of("deploymentName", "image", "imagePullPolicy", "flinkVersion", "serviceAccount")
        .filter(draft.spec()::has)
        .forEach(first -> spec.set(first, draft.spec().get(first)));
    spec.setAll(draft.spec());
    return new Conversion(new Document(old.source(), result), draft.notes(), draft.required());
  }

  public void report(PrintWriter to) {
    to.println(result.title());
    required.forEach(action -> to.println("  TO DO: " + action));
    notes.forEach(note -> to.println("  " + Terminal.printable(note)));
  }

  private static void version(Draft draft, String given) {
    // Only the tag of Flink's own image is a version of Flink.
    Optional<FlinkVersion> version =
        parse(
            given.isEmpty()
                ? draft.spec().path("image").asText().replaceFirst("^(.*/)?flink:|.*", "")
                : given);
    if (version.filter(known -> !known.isBefore(FlinkVersion.OLDEST_ADMITTED)).isPresent()) {
      draft.set("/flinkVersion", version.orElseThrow().toString());
      return;
    }
    draft.set("/flinkVersion", "v1_20");
    draft.require(
        (version.isPresent()
                ? "Baton does not run Flink "
                    + version.get()
                    + ". Build the image on Flink 1.18 or later"
                : "The version of Flink is not known. Find it out from the image")
            + ", and correct spec.flinkVersion, for which v1_20 stands in; or pass --flink-version.");
  }

  private static Optional<FlinkVersion> parse(String text) {
    return FlinkVersion.parse(text.replaceFirst("^v?(\\d+)[._](\\d+).*", "v$1_$2"));
  }
}
