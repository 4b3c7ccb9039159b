package dev.baton.cli.manifest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.baton.cli.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML and JSON, read and written so that kubectl takes them to mean the same. */
public final class YamlText {
  // A version written as 1.20 must not become 1.2.
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private YamlText() {}

  /** The documents of a stream, without the empty ones. */
  public static List<JsonNode> read(String source, InputStream in) {
    try {
      byte[] text = in.readAllBytes();
      // YAML 1.1 has neither JSON's tabs nor all of its escapes.
      return json(text).orElseGet(() -> yaml(source, new ByteArrayInputStream(text)));
    } catch (IOException e) {
      throw new Refusal(source + " cannot be read: " + e);
    }
  }

  private static Optional<List<JsonNode>> json(byte[] text) {
    try (var values = JSON.readerFor(JsonNode.class).<JsonNode>readValues(text)) {
      return Optional.of(values.readAll());
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  private static List<JsonNode> yaml(String source, InputStream in) {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setCodePointLimit(64 << 20);
    options.setNestingDepthLimit(200);
    List<JsonNode> documents = new ArrayList<>();
    try {
      for (Object document :
          new Yaml(
                  new ExactNumbers(options),
                  new Representer(new DumperOptions()),
                  new DumperOptions(),
                  options,
                  new NoDates())
              .loadAll(in)) {
        if (document != null) {
          documents.add(JSON.valueToTree(document));
        }
      }
    } catch (MarkedYAMLException e) {
      // The library's own message quotes the line, which may hold a password.
      throw new Refusal(
          source + ", line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem());
    } catch (YAMLException | IllegalArgumentException e) {
      throw new Refusal(
          source
              + (e.getCause() instanceof CharacterCodingException
                  ? ": is not UTF-8; save it in that encoding"
                  : ": is not YAML that Kubernetes reads: " + e.getMessage()));
    }
    return documents;
  }

  public static String write(JsonNode document) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setSplitLines(false);
    options.setDereferenceAliases(true);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    Resolver quoting = new Resolver();
    // To kubectl these are not text either.
    quoting.addImplicitResolver(Tag.BOOL, Pattern.compile("[yYnN]|0o[0-7]+"), "yYnN0");
    return new Yaml(
            new SafeConstructor(new LoaderOptions()),
            new Representer(options),
            options,
            new LoaderOptions(),
            quoting)
        .dump(JSON.convertValue(document, Object.class));
  }

  /** Kubernetes reads neither dates nor numbers to the base of 60. */
  private static final class NoDates extends Resolver {
    @Override
    protected void addImplicitResolvers() {
      addImplicitResolver(Tag.BOOL, BOOL, "yYnNtTfFoO");
      addImplicitResolver(
          Tag.INT,
          Pattern.compile("[-+]?(0|0[0-7_]+|[1-9][0-9_]*|0x[0-9a-fA-F_]+)"),
          "-+0123456789");
      addImplicitResolver(
          Tag.FLOAT,
          Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?"),
          "-+0123456789.");
      addImplicitResolver(Tag.MERGE, MERGE, "<");
      addImplicitResolver(Tag.NULL, NULL, "~nN\0");
      addImplicitResolver(Tag.NULL, EMPTY, null);
    }
  }

  private static final class ExactNumbers extends SafeConstructor {
    ExactNumbers(LoaderOptions options) {
      super(options);
      yamlConstructors.put(
          Tag.FLOAT,
          new AbstractConstruct() {
            @Override
            public Object construct(Node node) {
              return new BigDecimal(((ScalarNode) node).getValue());
            }
          });
    }
  }
}
