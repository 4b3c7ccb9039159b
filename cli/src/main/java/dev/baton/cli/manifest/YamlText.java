package dev.baton.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.baton.api.validation.Finding;
import dev.baton.cli.terminal.CommandFailure;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML and JSON, read and written so that kubectl takes them to mean the same. */
public final class YamlText {
  private static final ObjectMapper JSON = new ObjectMapper();

  private YamlText() {}

  /** The documents of a stream, without the empty ones. */
  public static List<JsonNode> read(String source, InputStream in) {
    return parse(source, in).stream().map(ParsedDocument::json).toList();
  }

  /** Reads one of Flink's files, where kubectl's types do not apply: {@code off} is text there. */
  public static JsonNode readAsText(String source, String text) {
    return new YamlDocument(source, 0, TextNode::valueOf).read(text).json();
  }

  /** As kubectl does, it cuts the stream at each line that begins with three dashes. */
  static List<ParsedDocument> parse(String source, InputStream in) {
    List<String> lines =
        List.of(decode(source, in).replaceFirst("\r?\n\\z", "").split("\r?\n", -1));
    List<ParsedDocument> documents = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= lines.size(); end++) {
      if (end < lines.size() && !lines.get(end).startsWith("---")) {
        continue;
      }
      if (end < lines.size() && !lines.get(end).matches("(?s)---\\s*(#.*)?")) {
        throw new CommandFailure(
            source + ", line " + (end + 1) + ": only a comment may follow --- on its line");
      }
      documents.addAll(part(source, lines.subList(start, end), start));
      start = end + 1;
    }
    return documents;
  }

  private static String decode(String source, InputStream in) {
    try {
      byte[] bytes = in.readAllBytes();
      // Either byte order mark of UTF-16 begins with a byte that UTF-8 never has.
      boolean wide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
      return new String(bytes, wide ? UTF_16 : UTF_8).replaceFirst("\\A\uFEFF", "");
    } catch (IOException e) {
      throw new CommandFailure(source + " cannot be read: " + e);
    }
  }

  private static List<ParsedDocument> part(String source, List<String> lines, int linesBefore) {
    // kubectl adds a line break to the last line too, and a block scalar at the end keeps it.
    String text = String.join("\n", lines) + "\n";
    return JsonStream.read(text, linesBefore)
        .orElseGet(() -> List.of(new YamlDocument(source, linesBefore, Scalars::plain).read(text)))
        .stream()
        .filter(document -> !document.json().isNull())
        .map(document -> withEncodingChecked(document, lines, linesBefore))
        .toList();
  }

  private static ParsedDocument withEncodingChecked(
      ParsedDocument document, List<String> lines, int linesBefore) {
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).contains("\uFFFD")) {
        Finding warning =
            new Finding(
                "line " + (linesBefore + i + 1),
                null,
                "is not UTF-8, so kubectl replaces some of its characters; save the file in that encoding");
        return new ParsedDocument(
            document.json(),
            Stream.concat(document.warnings().stream(), Stream.of(warning)).toList());
      }
    }
    return document;
  }

  public static String write(JsonNode document) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setSplitLines(false);
    options.setDereferenceAliases(true);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return new Yaml(
            new SafeConstructor(new LoaderOptions()),
            new Representer(options),
            options,
            new LoaderOptions(),
            new Quoting())
        .dump(JSON.convertValue(document, Object.class));
  }

  /** Makes SnakeYAML quote any text that YAML 1.1 or kubectl would read as another type. */
  private static final class Quoting extends Resolver {
    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
      Tag tag = super.resolve(kind, value, implicit);
      return implicit && tag.equals(Tag.STR) && !Scalars.plain(value).isTextual() ? Tag.FLOAT : tag;
    }
  }
}
