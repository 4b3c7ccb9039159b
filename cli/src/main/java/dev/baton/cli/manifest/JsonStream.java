package dev.baton.cli.manifest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.validation.Finding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads JSON objects that follow one another. A YAML parser reads neither such streams nor all of
 * JSON's escapes.
 */
final class JsonStream {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonParser parser;
  private final int linesBefore;
  private final List<Finding> warnings = new ArrayList<>();

  private JsonStream(JsonParser parser, int linesBefore) {
    this.parser = parser;
    this.linesBefore = linesBefore;
  }

  /** Empty if the text is not JSON. */
  static Optional<List<ParsedDocument>> read(String text, int linesBefore) {
    if (!text.stripLeading().startsWith("{")) {
      return Optional.empty();
    }
    List<ParsedDocument> documents = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(text)) {
      while (parser.nextToken() != null) {
        JsonStream document = new JsonStream(parser, linesBefore);
        documents.add(new ParsedDocument(document.value(""), document.warnings));
      }
    } catch (IOException | NumberFormatException notJson) {
      return Optional.empty();
    }
    return Optional.of(documents);
  }

  private JsonNode value(String path) throws IOException {
    if (parser.isExpectedStartArrayToken()) {
      ArrayNode list = JSON.createArrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        list.add(value(path + "[" + list.size() + "]"));
      }
      return list;
    }
    if (parser.isExpectedStartObjectToken()) {
      ObjectNode map = JSON.createObjectNode();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        String field = ParsedDocument.child(path, key);
        if (map.has(key)) {
          warnings.add(
              ParsedDocument.repeatedKey(
                  field, linesBefore + parser.currentTokenLocation().getLineNr()));
        }
        parser.nextToken();
        map.set(key, value(field));
      }
      return map;
    }
    return parser.currentToken().isNumeric()
        ? Scalars.number(parser.getDecimalValue())
        : JSON.readTree(parser);
  }
}
