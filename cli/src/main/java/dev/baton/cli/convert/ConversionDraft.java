package dev.baton.cli.convert;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionTree;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.validation.Validator;
import dev.baton.cli.manifest.Schema;
import dev.baton.cli.terminal.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A spec that is being converted. Each field is removed from the source as it is carried over, so
 * the fields that no rule handles remain there, and are reported.
 */
final class ConversionDraft {
  private final ObjectNode source;
  private final ObjectNode spec = JsonNodeFactory.instance.objectNode();
  private final List<String> notes = new ArrayList<>();
  private final List<String> required = new ArrayList<>();

  private final String root;
  private Conversion.@Nullable NewSecret newSecret;

  /**
   * @param root the path of the spec in the old resource
   */
  ConversionDraft(JsonNode spec, String root) {
    this.root = root;
    source =
        spec instanceof ObjectNode given ? given.deepCopy() : JsonNodeFactory.instance.objectNode();
  }

  ObjectNode spec() {
    return spec;
  }

  ObjectNode options() {
    return spec.withObject("/flinkConfiguration");
  }

  /**
   * Reads a field of the source without removing it. Like all methods here, it takes a JSON
   * pointer. A null reads as missing.
   */
  JsonNode peek(String from) {
    return source.at(from).isNull() ? MissingNode.getInstance() : source.at(from);
  }

  JsonNode take(String from) {
    JsonNode value = peek(from);
    JsonPointer pointer = JsonPointer.compile(from);
    if (source.at(pointer.head()) instanceof ObjectNode parent) {
      parent.remove(pointer.last().getMatchingProperty());
    }
    return value;
  }

  /** Changes a field of the source that is there, before it is carried. */
  void replace(String from, String text) {
    JsonPointer pointer = JsonPointer.compile(from);
    source.withObject(pointer.head()).put(pointer.last().getMatchingProperty(), text);
  }

  /** Adds to a map of the source, unless the user has written something else in its place. */
  void addToSource(String map, String key, String value) {
    if (peek(map).isMissingNode() || peek(map).isObject()) {
      source.withObject(map).put(key, value);
    }
  }

  /** Carries every field that is left, as far as Baton's kind has it too. */
  void carryTheRest(String kind) {
    source
        .propertyStream()
        .map(Map.Entry::getKey)
        .toList()
        .forEach(field -> spec.set(field, source.remove(field)));
    spec.removeNulls();
    Schema.of(kind)
        .orElseThrow()
        .prune(spec)
        .forEach(
            field ->
                note(
                    root
                        + field.substring("spec".length())
                        + " is not carried: Baton has no such field."));
  }

  void takeFromSecret(String option, String secret, String key) {
    spec.withArray("/flinkConfigurationFrom")
        .addObject()
        .put("option", option)
        .putObject("secretKeyRef")
        .put("name", secret)
        .put("key", key);
  }

  /** Takes an option from a Secret that the user is asked to create. */
  void takeFromNewSecret(String option, String secret) {
    String key = option.replaceAll("[^-._a-zA-Z0-9]", "_");
    takeFromSecret(option, secret, key);
    List<String> before = newSecret == null ? List.of() : newSecret.keys();
    newSecret =
        new Conversion.NewSecret(secret, Stream.concat(before.stream(), Stream.of(key)).toList());
  }

  Conversion.@Nullable NewSecret newSecret() {
    return newSecret;
  }

  /** The Spotify and Lyft operators leave a container's command to its image. */
  void noteEntryPoint() {
    if (option(OptionKeys.ENTRYPOINT).isEmpty()) {
      note(
          "The old operator ran the image's own entry point. Baton runs /docker-entrypoint.sh, as Flink's images have it. If yours has another, name it in the option "
              + OptionKeys.ENTRYPOINT
              + "; it must end by running its arguments.");
    }
  }

  /** Takes a whole number out of the source, and fails for any other value. */
  int number(String from, int otherwise) {
    JsonNode value = take(from);
    if (!value.isMissingNode() && !value.asText().matches("[0-9]{1,9}")) {
      throw new CommandFailure(path(from) + " must be a whole number");
    }
    return value.asInt(otherwise);
  }

  void carry(String from, String to) {
    set(to, take(from));
  }

  void set(String to, JsonNode value) {
    if (!value.isMissingNode()) {
      JsonPointer pointer = JsonPointer.compile(to);
      spec.withObject(pointer.head()).set(pointer.last().getMatchingProperty(), value);
    }
  }

  void set(String to, String text) {
    set(to, TextNode.valueOf(text));
  }

  void carryOption(String from, String option) {
    JsonNode value = take(from);
    if (!value.isMissingNode()) {
      setOption(option, value);
    }
  }

  /** Sets an option, and removes it under its other names. */
  void setOption(String option, JsonNode value) {
    FlinkOptions.spellings(option).forEach(options()::remove);
    options().set(option, value);
  }

  Optional<String> option(String option) {
    return FlinkOptions.of(spec.get("flinkConfiguration")).get(option);
  }

  /** Flattens a tree of options, and leaves out those that Baton sets itself or has no use for. */
  void carryOptions(String from, Predicate<String> hasNoEffect) {
    for (OptionTree.Leaf leaf : OptionTree.leaves(peek(from).isObject() ? take(from) : null)) {
      String field = path(from) + "[" + leaf.key() + "]";
      if (Validator.overrules(leaf.key(), leaf.text().orElse(""))) {
        notes.add(field + " is not carried: Baton sets it itself.");
      } else if (hasNoEffect.test(leaf.key())) {
        notes.add(field + " is not carried: it has no effect here.");
      } else {
        options().set(leaf.key(), leaf.value());
      }
    }
    // Of an option's names Flink reads the newest that is set.
    for (String option : FlinkOptions.of(spec.get("flinkConfiguration")).asMap().keySet()) {
      List<String> given = FlinkOptions.spellings(option).stream().filter(options()::has).toList();
      for (String older : given.stream().skip(1).toList()) {
        if (!options().remove(older).asText().equals(options().get(given.get(0)).asText())) {
          notes.add(
              path(from) + "[" + older + "] is not carried: " + given.get(0) + " overrides it.");
        }
      }
    }
  }

  /** Writes out a default of the old operator's that is not Baton's. */
  void keepDefault(String option, String value) {
    if (option(option).isEmpty()) {
      options().put(option, value);
      note(
          option
              + " is set to "
              + value
              + ", as it was by default. Remove it for Baton's default.");
    }
  }

  /**
   * Notes that a default of the old operator is not kept, because it only makes a job less safe.
   */
  void dropDefault(String was, String now, String toKeepIt) {
    note(
        "The old operator's default is not carried: "
            + was
            + ". Baton "
            + now
            + ". To keep it, set "
            + toKeepIt
            + ".");
  }

  /** Flink's own container in a pod template, which is always the first. */
  ObjectNode mainContainer(String template) {
    ArrayNode containers = spec.withArray(template + "/spec/containers");
    return containers.isEmpty()
        ? containers.addObject().put("name", PodTemplates.MAIN_CONTAINER)
        : (ObjectNode) containers.get(0);
  }

  void note(String note) {
    notes.add(note);
  }

  /**
   * Records a task for the user: a value had to be made up for the result to be valid, and will not
   * work as it is.
   */
  void require(String action) {
    required.add(action);
  }

  List<String> required() {
    return List.copyOf(required);
  }

  List<String> notes() {
    List<String> all = new ArrayList<>(notes);
    left(root, source, all);
    return all;
  }

  String path(String pointer) {
    return root + pointer.replace('/', '.');
  }

  private static void left(String path, JsonNode value, List<String> notes) {
    if (value.isObject()) {
      value.forEachEntry((field, child) -> left(path + "." + field, child, notes));
    } else if (!value.isNull()) {
      notes.add(path + " is not carried: Baton has no such field.");
    }
  }
}
