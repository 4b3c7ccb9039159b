package dev.baton.api.config;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.spec.PlainJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the operator's installation gives every deployment, unless its spec says otherwise. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Defaults(
    @Nullable JsonNode flinkConfiguration,
    @Nullable JsonNode podTemplate,
    @Nullable String serviceAccount) {
  public static final Defaults NONE = new Defaults(null, null, null);

  /** Reads a YAML file with this record's keys. An empty file gives {@link #NONE}. */
  public static Defaults read(Path file) {
    try {
      JsonNode root = PlainJson.SHARED.unmarshal(Files.readString(file), JsonNode.class);
      return root == null ? NONE : of(root);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the deployment defaults in " + file, e);
    }
  }

  /** Reads the chart's {@code defaults} block, in which an empty value means unset. */
  public static Defaults of(JsonNode block) {
    String account = block.path("serviceAccount").asText("");
    return new Defaults(
        unlessEmpty(block.path("flinkConfiguration")),
        unlessEmpty(block.path("podTemplate")),
        account.isEmpty() ? null : account);
  }

  private static @Nullable JsonNode unlessEmpty(JsonNode node) {
    return node.isEmpty() ? null : node;
  }
}
