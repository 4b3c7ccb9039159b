package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Replaces the variables in Flink's options. The Lyft operator passes the options in an environment
 * variable, in which the kubelet and then the image's entry point replace other variables. Baton
 * replaces none.
 */
final class LyftOptions {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$(?:\\{(\\w+)}|\\((APP_NAME)\\)|([A-Za-z_]\\w*))");

  private final ConversionDraft draft;
  private final List<Variables> roles;

  private LyftOptions(ConversionDraft draft, List<Variables> roles) {
    this.draft = draft;
    this.roles = roles;
  }

  static void expand(ConversionDraft draft, List<Variables> roles) {
    LyftOptions options = new LyftOptions(draft, roles);
    // The JVM's options are skipped, because Baton does replace variables in those.
    draft
        .options()
        .deepCopy()
        .propertyStream()
        .filter(option -> option.getValue().isTextual() && !option.getKey().startsWith("env.java."))
        .filter(option -> REFERENCE.matcher(option.getValue().asText()).find())
        .forEach(option -> options.expand(option.getKey(), option.getValue().asText()));
  }

  private void expand(String option, String text) {
    String field = "spec.flinkConfig[" + option + "]";
    List<String> names = REFERENCE.matcher(text).results().map(LyftOptions::name).toList();
    Optional<JsonNode> secret =
        inEveryRole(
                role -> Optional.of(role.declaration(names.get(0)).at("/valueFrom/secretKeyRef")))
            .filter(JsonNode::isObject);
    if (names.stream().allMatch(name -> value(name).isPresent())) {
      draft
          .options()
          .put(
              option,
              REFERENCE
                  .matcher(text)
                  .replaceAll(each -> Matcher.quoteReplacement(value(name(each)).orElseThrow())));
      draft.note(field + " is written with its variables replaced: Baton replaces none.");
    } else if (secret.isPresent() && REFERENCE.matcher(text).matches()) {
      draft.options().remove(option);
      draft.takeFromSecret(
          option, secret.get().path("name").asText(), secret.get().path("key").asText());
      draft.note(field + " takes its variable's Secret through spec.flinkConfigurationFrom.");
    } else {
      draft.note(
          field
              + " seems to name a variable, which the image's entry point replaced and Baton does not. Write the value there, or use spec.flinkConfigurationFrom.");
    }
  }

  private Optional<String> value(String name) {
    return inEveryRole(role -> role.value(name));
  }

  /** Empty unless all roles give the same answer, because under Baton they share their options. */
  private <T> Optional<T> inEveryRole(Function<Variables, Optional<T>> question) {
    List<Optional<T>> answers = roles.stream().map(question).distinct().toList();
    return answers.size() == 1 ? answers.get(0) : Optional.empty();
  }

  private static String name(MatchResult reference) {
    return Stream.of(1, 2, 3)
        .map(reference::group)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow();
  }
}
