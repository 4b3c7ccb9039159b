package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The environment of one of the old operator's containers. There the kubelet replaced $(NAME) in
 * what became an argument, whereas Baton passes text on as it is.
 */
final class Variables {
  private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|\\(([^)]*)\\))");

  private final Map<String, JsonNode> declared = new HashMap<>();
  private final Map<String, String> values = new HashMap<>();
  private final boolean hasOthers;

  /** Takes a container's {@code env} and {@code envFrom}. */
  Variables(Iterable<JsonNode> env, JsonNode envFrom) {
    hasOthers = !envFrom.isEmpty();
    for (JsonNode variable : env) {
      String name = variable.path("name").asText();
      // A value may refer to the variables before it.
      Optional<String> value =
          variable.hasNonNull("valueFrom")
              ? Optional.empty()
              : expanded(variable.path("value").asText(""));
      declared.put(name, variable);
      value.ifPresentOrElse(text -> values.put(name, text), () -> values.remove(name));
    }
  }

  /** Returns a variable's value. It is empty unless the manifest itself gives that value. */
  Optional<String> value(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** Returns a variable's entry in {@code env}, or a missing node. */
  JsonNode declaration(String name) {
    return declared.getOrDefault(name, MissingNode.getInstance());
  }

  /** Writes the values into a field of the source, which is text or a list of texts. */
  void expand(ConversionDraft draft, String pointer) {
    JsonNode value = draft.peek(pointer);
    if (value instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        if (list.get(i).isTextual()) {
          list.set(i, expand(draft, draft.path(pointer) + "[" + i + "]", list.get(i).asText()));
        }
      }
    } else if (value.isTextual()) {
      draft.replace(pointer, expand(draft, draft.path(pointer), value.asText()));
    }
  }

  private String expand(ConversionDraft draft, String field, String text) {
    Optional<String> expanded = expanded(text);
    if (expanded.isEmpty()) {
      draft.require(
          field
              + " has a $(NAME) whose value only the old pod knew, and Baton replaces none. Write the value there, or have the program read the variable from its environment.");
    } else if (!expanded.get().equals(text)) {
      draft.note(field + " is written as the program got it: Baton replaces no $(NAME) or $$.");
    } else if (REFERENCE.matcher(text).find()) {
      draft.note(field + " has a $(NAME) that the manifest does not define. It stays text.");
    }
    return expanded.orElse(text);
  }

  /** Empty if the text needs a value that the manifest does not give. */
  private Optional<String> expanded(String text) {
    boolean known =
        REFERENCE
            .matcher(text)
            .results()
            .map(reference -> reference.group(1))
            .allMatch(
                name ->
                    name == null
                        || values.containsKey(name)
                        || (!declared.containsKey(name) && !(hasOthers && isName(name))));
    return known
        ? Optional.of(REFERENCE.matcher(text).replaceAll(this::replacement))
        : Optional.empty();
  }

  private static boolean isName(String text) {
    return text.matches("[-._a-zA-Z][-._a-zA-Z0-9]*");
  }

  private String replacement(MatchResult reference) {
    String name = reference.group(1);
    return Matcher.quoteReplacement(name == null ? "$" : value(name).orElse(reference.group()));
  }
}
