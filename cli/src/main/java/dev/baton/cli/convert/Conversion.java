package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkVersion;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of converting another operator's resource into Baton's.
 *
 * @param notes what could not be carried, and what was written out to keep its meaning
 * @param required what the user must see to before it can run
 * @param secret one that the result refers to, and that the user has yet to make
 */
public record Conversion(
    Document result, List<String> notes, List<String> required, @Nullable NewSecret secret) {
  public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  /**
   * A Secret that the user must create for the secret options among the old operator's defaults,
   * since their values are never written into a manifest.
   */
  public record NewSecret(String name, List<String> keys) {
    public String action() {
      return "Create the Secret "
          + name
          + " with the keys "
          + String.join(", ", keys)
          + ". The job had these options from outside its manifest, and their values may be secret.";
    }
  }

  /** Converts a resource. A version of Flink, if given, takes the place of its own. */
  public static Conversion of(
      OldKind oldKind, Document old, @Nullable String flinkVersion, OldDefaults defaults) {
    boolean blueGreen = oldKind == OldKind.APACHE_BLUE_GREEN;
    if (blueGreen && !oldKind.spec(old.json()).isObject()) {
      throw new CommandFailure(old.title() + ": spec.template.spec is required");
    }
    ConversionDraft draft =
        new ConversionDraft(oldKind.spec(old.json()), blueGreen ? "spec.template.spec" : "spec");
    ObjectNode metadata = metadata(old);
    if (blueGreen) {
      BlueGreenRules.apply(draft, old.json().path("spec"), old.name());
    }
    defaults.fillIn(draft, oldKind.options(), old.name(), oldKind != OldKind.APACHE_SESSION_JOB);
    String version = draft.take("/flinkVersion").asText("");
    switch (oldKind) {
      case APACHE, APACHE_SESSION_JOB, APACHE_BLUE_GREEN ->
          ApacheRules.apply(draft, oldKind.batonKind());
      case SPOTIFY -> SpotifyRules.apply(draft, old.name());
      case LYFT -> LyftRules.apply(draft, metadata);
    }
    if (oldKind != OldKind.APACHE_SESSION_JOB) {
      version(draft, flinkVersion == null ? version : flinkVersion);
    }
    new Selectors(oldKind, old)
        .update(assemble(old, oldKind.batonKind(), metadata, draft))
        .forEach(draft::note);
    return finish(old, oldKind.batonKind(), metadata, draft);
  }

  public static boolean isSnapshot(Document document) {
    return document.apiVersion().startsWith(OldKind.APACHE.type().getGroup() + "/")
        && document.kind().equals("FlinkStateSnapshot");
  }

  public static Conversion ofSnapshot(Document old) {
    ConversionDraft draft = new ConversionDraft(old.json().path("spec"), "spec");
    ObjectNode metadata = metadata(old);
    SnapshotRules.apply(draft, old.json().path("status"), metadata);
    return finish(old, old.kind(), metadata, draft);
  }

  public Conversion plusNotes(List<String> more) {
    return new Conversion(
        result, Stream.concat(notes.stream(), more.stream()).toList(), required, secret);
  }

  /** Returns the tasks that are left to the user, each on one line. */
  public List<String> toDo() {
    return Stream.concat(required.stream(), Stream.ofNullable(secret).map(NewSecret::action))
        .map(action -> Terminal.printable(action).replaceAll("\\R", " "))
        .toList();
  }

  public void report(PrintWriter to) {
    to.println(result.title());
    toDo().forEach(action -> to.println("  TO DO: " + action));
    notes.forEach(note -> to.println("  " + Terminal.printable(note)));
  }

  private static ObjectNode metadata(Document old) {
    ObjectNode metadata =
        old.json().path("metadata") instanceof ObjectNode given
            ? given.deepCopy().retain("name", "namespace", "labels", "annotations")
            : JsonNodeFactory.instance.objectNode();
    if (metadata.path("annotations") instanceof ObjectNode annotations) {
      annotations.remove(List.of(LAST_APPLIED, SpotifyRules.CONTROL));
    }
    return withoutEmptyFields(metadata);
  }

  private static ObjectNode withoutEmptyFields(ObjectNode metadata) {
    return metadata.removeIf(value -> value.isNull() || (value.isObject() && value.isEmpty()));
  }

  private static Conversion finish(
      Document old, String kind, ObjectNode metadata, ConversionDraft draft) {
    return new Conversion(
        assemble(old, kind, metadata, draft), draft.notes(), draft.required(), draft.newSecret());
  }

  private static Document assemble(
      Document old, String kind, ObjectNode metadata, ConversionDraft draft) {
    ObjectNode result =
        JsonNodeFactory.instance.objectNode().put("apiVersion", Document.BATON).put("kind", kind);
    result.set("metadata", withoutEmptyFields(metadata));
    ObjectNode spec = result.putObject("spec");
    Stream.of("deploymentName", "image", "imagePullPolicy", "flinkVersion", "serviceAccount")
        .filter(draft.spec()::has)
        .forEach(first -> spec.set(first, draft.spec().get(first)));
    spec.setAll(draft.spec());
    return new Document(old.source(), result, old.warnings());
  }

  private static void version(ConversionDraft draft, String given) {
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
    return FlinkVersion.parse(
        // Without quotes, 2.0 reads as 2.
        (text.equals("2") ? "2.0" : text).replaceFirst("^v?(\\d+)[._](\\d+).*", "v$1_$2"));
  }
}
