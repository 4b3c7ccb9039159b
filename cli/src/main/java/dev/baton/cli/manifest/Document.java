package dev.baton.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.api.validation.Finding;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One object in a user's file.
 *
 * @param warnings about its text, such as a repeated key
 */
public record Document(String source, ObjectNode json, List<Finding> warnings) {
  public static final String BATON = HasMetadata.getApiVersion(FlinkDeployment.class);

  public Document(String source, ObjectNode json) {
    this(source, json, List.of());
  }

  /** Reads the objects of a stream. A Kubernetes List is replaced by its items. */
  static List<Document> read(String source, InputStream in) {
    List<Document> documents = new ArrayList<>();
    YamlText.parse(source, in)
        .forEach(parsed -> add(source, parsed.json(), parsed.warnings(), documents));
    return documents;
  }

  public String apiVersion() {
    return json.path("apiVersion").asText();
  }

  public String kind() {
    return json.path("kind").asText();
  }

  public String name() {
    return json.at("/metadata/name").asText("");
  }

  /** Empty if the object names no namespace. */
  public String namespace() {
    return json.at("/metadata/namespace").asText("");
  }

  /** The kind and the name, as kubectl prints them. */
  public String title() {
    return kind().toLowerCase(Locale.ROOT) + "/" + name();
  }

  public boolean isBatonResource() {
    return apiVersion().startsWith(HasMetadata.getGroup(FlinkDeployment.class) + "/");
  }

  private static void add(
      String source, JsonNode json, List<Finding> warnings, List<Document> documents) {
    if (!(json instanceof ObjectNode object)
        || !json.path("kind").isTextual()
        || !json.path("apiVersion").isTextual()) {
      throw new CommandFailure(
          source + ": a document is not a Kubernetes object; each needs apiVersion and kind");
    }
    JsonNode items = json.path("items");
    if (!items.isArray() && !items.isNull()) {
      documents.add(new Document(source, object, warnings));
      return;
    }
    for (int i = 0; i < items.size(); i++) {
      // The API server's own lists name their items' type only once.
      if (items.get(i) instanceof ObjectNode item && !item.has("kind") && !item.has("apiVersion")) {
        item.put("apiVersion", json.path("apiVersion").asText())
            .put("kind", json.path("kind").asText().replaceFirst("List$", ""));
      }
      add(source, items.get(i), ofItem(i, warnings), documents);
    }
  }

  private static List<Finding> ofItem(int index, List<Finding> warnings) {
    String prefix = "items[" + index + "].";
    return warnings.stream()
        .filter(each -> each.path().startsWith(prefix) || !each.path().startsWith("items["))
        .map(
            each ->
                each.path().startsWith(prefix)
                    ? new Finding(each.path().substring(prefix.length()), null, each.advice())
                    : each)
        .toList();
  }
}
