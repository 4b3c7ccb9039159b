package dev.baton.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.cli.Refusal;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One object in a user's file. */
public record Document(String source, ObjectNode json) {
  public static final String BATON = HasMetadata.getApiVersion(FlinkDeployment.class);

  /** Reads files, directories, or {@code -} for the standard input */
  public static List<Document> read(List<String> names) {
    List<Document> documents = new ArrayList<>();
    for (String name : names) {
      try {
        if (name.equals("-")) {
          YamlText.read("the input", System.in).forEach(json -> add("the input", json, documents));
          continue;
        }
        for (Path file : files(Path.of(name))) {
          try (InputStream in = Files.newInputStream(file)) {
            YamlText.read(file.toString(), in)
                .forEach(json -> add(file.toString(), json, documents));
          }
        }
      } catch (IOException e) {
        throw new Refusal(
            name
                + (e instanceof NoSuchFileException ? " does not exist" : " cannot be read: " + e));
      }
    }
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

  /** As kubectl names it. */
  public String title() {
    return kind().toLowerCase(Locale.ROOT) + "/" + name();
  }

  public boolean isBatons() {
    return apiVersion().startsWith(HasMetadata.getGroup(FlinkDeployment.class) + "/");
  }

  private static List<Path> files(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> listing = Files.list(path)) {
      return listing
          .filter(file -> file.toString().matches(".*\\.(yaml|yml|json)"))
          .sorted()
          .toList();
    }
  }

  private static void add(String source, JsonNode json, List<Document> documents) {
    if (!(json instanceof ObjectNode object)
        || !json.path("kind").isTextual()
        || !json.path("apiVersion").isTextual()) {
      throw new Refusal(
          source + ": a document is not a Kubernetes object; each needs apiVersion and kind");
    }
    if (json.path("kind").asText().endsWith("List") && json.path("items").isArray()) {
      json.path("items").forEach(item -> add(source, item, documents));
    } else {
      documents.add(new Document(source, object));
    }
  }
}
