package dev.baton.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.baton.api.validation.Finding;
import dev.baton.cli.terminal.CommandFailure;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerException;

/** Turns one YAML document into the JSON that kubectl would send. */
final class YamlDocument {
  static final int DEEPEST = 500;

  /**
   * How many more values than characters a document may have. Without a limit, a few lines of
   * aliases could stand for billions of values.
   */
  private static final int MOST_VALUES_FROM_ALIASES = 500_000;

  private static final Tag PLAIN = new Tag("!plain");
  private static final Set<Tag> TYPED = Set.of(PLAIN, Tag.BOOL, Tag.INT, Tag.FLOAT, Tag.NULL);

  private final String source;
  private final int linesBefore;
  private final Function<String, JsonNode> plain;
  private final Set<Finding> warnings = new LinkedHashSet<>();
  private long valuesLeft;

  /**
   * @param plain gives a value without quotes its meaning
   */
  YamlDocument(String source, int linesBefore, Function<String, JsonNode> plain) {
    this.source = source;
    this.linesBefore = linesBefore;
    this.plain = plain;
  }

  ParsedDocument read(String text) {
    valuesLeft = (long) text.length() + MOST_VALUES_FROM_ALIASES;
    try {
      JsonNode json = compose(text);
      return new ParsedDocument(json, List.copyOf(warnings));
    } catch (MarkedYAMLException e) {
      // The library's own message quotes the line, which may hold a password.
      throw failure(e.getProblemMark(), e.getProblem());
    } catch (YAMLException | IllegalArgumentException e) {
      throw new CommandFailure(source + ": is not YAML that Kubernetes reads: " + e.getMessage());
    }
  }

  private JsonNode compose(String given) {
    String text = given;
    while (true) {
      Composer composer =
          new Composer(
              new ParserImpl(new StreamReader(text), YamlSyntax.options()),
              new Untyped(),
              YamlSyntax.options());
      try {
        if (!composer.checkNode()) {
          return NullNode.getInstance();
        }
        Node root = composer.getNode();
        if (hasMoreContent(composer)) {
          warnings.add(
              new Finding(
                  "line " + line(root.getEndMark()),
                  null,
                  "kubectl ignores what follows the end of this document; begin the next with ---"));
        }
        return value(root, "", 0);
      } catch (ScannerException e) {
        text = YamlSyntax.rewritten(text, e).orElseThrow(() -> e);
      }
    }
  }

  private static boolean hasMoreContent(Composer composer) {
    try {
      return composer.checkNode();
    } catch (MarkedYAMLException notEvenYaml) {
      return true;
    }
  }

  private JsonNode value(Node node, String path, int depth) {
    if (depth > DEEPEST || --valuesLeft < 0) {
      throw failure(node.getStartMark(), "an alias contains itself, or aliases repeat too much");
    }
    if (node instanceof MappingNode map) {
      return map(map, path, depth);
    }
    if (node instanceof SequenceNode items) {
      ArrayNode list = JsonNodeFactory.instance.arrayNode();
      for (Node item : items.getValue()) {
        list.add(value(item, path + "[" + list.size() + "]", depth + 1));
      }
      return list;
    }
    String text = ((ScalarNode) node).getValue();
    if (node.getTag().equals(Tag.BINARY)) {
      return TextNode.valueOf(new String(Base64.getMimeDecoder().decode(text), UTF_8));
    }
    JsonNode value = TYPED.contains(node.getTag()) ? plain.apply(text) : TextNode.valueOf(text);
    if (value.isDouble()) {
      throw failure(node.getStartMark(), "JSON has no such number; put it in quotes");
    }
    return value;
  }

  /**
   * Each entry replaces an earlier one with its key. In kubectl a merge key does so too, unlike in
   * the YAML standard.
   */
  private ObjectNode map(MappingNode node, String path, int depth) {
    ObjectNode map = JsonNodeFactory.instance.objectNode();
    Set<String> written = new HashSet<>();
    for (NodeTuple entry : node.getValue()) {
      Node keyNode = entry.getKeyNode();
      if (keyNode instanceof ScalarNode name && name.isPlain() && name.getValue().equals("<<")) {
        ObjectNode merged = merged(entry.getValueNode(), path, depth);
        merged
            .propertyStream()
            .filter(field -> written.contains(field.getKey()))
            .forEach(field -> repeated(path, field.getKey(), keyNode));
        map.setAll(merged);
      } else {
        String key = key(keyNode, path, depth);
        if (!written.add(key)) {
          repeated(path, key, keyNode);
        }
        map.set(key, value(entry.getValueNode(), ParsedDocument.child(path, key), depth + 1));
      }
    }
    return map;
  }

  /** If several of the merged maps have a key, the first of them wins. */
  private ObjectNode merged(Node maps, String path, int depth) {
    ObjectNode merged = JsonNodeFactory.instance.objectNode();
    for (Node map : maps instanceof SequenceNode list ? list.getValue() : List.of(maps)) {
      if (!(value(map, path, depth + 1) instanceof ObjectNode entries)) {
        throw failure(map.getStartMark(), "<< takes a map, or a list of maps");
      }
      entries.forEachEntry(merged::putIfAbsent);
    }
    return merged;
  }

  private String key(Node node, String path, int depth) {
    JsonNode key = value(node, path, depth + 1);
    if (key.isNull() || key.isContainerNode()) {
      throw failure(node.getStartMark(), "a key must be text; put it in quotes");
    }
    return key.isBigDecimal() ? key.decimalValue().stripTrailingZeros().toString() : key.asText();
  }

  private void repeated(String path, String key, Node again) {
    warnings.add(
        ParsedDocument.repeatedKey(ParsedDocument.child(path, key), line(again.getStartMark())));
  }

  private int line(Mark mark) {
    return linesBefore + mark.getLine() + 1;
  }

  private CommandFailure failure(Mark mark, String problem) {
    return new CommandFailure(source + ", line " + line(mark) + ": " + problem);
  }

  /**
   * Tags the values without quotes, so that kubectl's rules give them their types and SnakeYAML's
   * do not.
   */
  private static final class Untyped extends Resolver {
    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
      return kind == NodeId.scalar && implicit ? PLAIN : super.resolve(kind, value, implicit);
    }
  }
}
