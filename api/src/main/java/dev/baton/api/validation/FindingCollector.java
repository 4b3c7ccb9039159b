package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.Credentials;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects findings, and keeps each to one short line that holds no credential. */
final class FindingCollector {
  static final int MAX_FINDINGS = 100;

  private static final int MAX_VALUE_LENGTH = 120;
  private static final int MAX_TEXT_LENGTH = 600;
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private final Set<Finding> errors = new LinkedHashSet<>();
  private final Set<Finding> warnings = new LinkedHashSet<>();

  private final Set<Finding> refusedIfNew = new LinkedHashSet<>();

  /**
   * Reports an error, or only a warning if the stored spec has the same finding. A rule that stored
   * specs may break must not make the spec of a running job invalid.
   */
  void refuseIfNew(String path, @Nullable Object value, String advice) {
    add(refusedIfNew, path, value, advice);
  }

  void error(String path, @Nullable Object value, String advice) {
    add(errors, path, value, advice);
  }

  void warn(String path, @Nullable Object value, String advice) {
    add(warnings, path, value, advice);
  }

  boolean hasErrors() {
    return !errors.isEmpty();
  }

  /** The findings about a spec that is new. */
  Findings result() {
    return resultGivenStored(new FindingCollector());
  }

  /** The findings about a spec, given those about the stored spec that it replaces or equals. */
  Findings resultGivenStored(FindingCollector stored) {
    return new Findings(
        Stream.concat(
                errors.stream(),
                refusedIfNew.stream().filter(each -> !stored.refusedIfNew.contains(each)))
            .toList(),
        Stream.concat(
                warnings.stream(), refusedIfNew.stream().filter(stored.refusedIfNew::contains))
            .toList());
  }

  /** Quotes user text for use inside advice. */
  static String quote(String text) {
    return '"' + oneLine(Credentials.redact(text), MAX_VALUE_LENGTH) + '"';
  }

  private static void add(
      Set<Finding> findings, String path, @Nullable Object value, String advice) {
    if (findings.size() < MAX_FINDINGS) {
      findings.add(
          new Finding(
              oneLine(path, MAX_TEXT_LENGTH),
              value == null ? null : show(value),
              oneLine(advice, MAX_TEXT_LENGTH)));
    } else {
      findings.add(
          new Finding(
              "spec",
              null,
              "has more problems than the " + MAX_FINDINGS + " listed; fix these and apply again"));
    }
  }

  private static String show(Object value) {
    if (value instanceof JsonNode node && !node.isTextual()) {
      return node.isObject()
          ? "{...}"
          : node.isArray() ? "[...]" : oneLine(node.asText(), MAX_VALUE_LENGTH);
    }
    return value instanceof Number
        ? value.toString()
        : quote(value instanceof JsonNode node ? node.asText() : value.toString());
  }

  private static String oneLine(String text, int length) {
    String cut = text.length() > length ? text.substring(0, length) + "..." : text;
    return INVISIBLE
        .matcher(cut)
        .replaceAll(
            found ->
                found.group().equals("\n")
                    ? "\\\\n"
                    : "\\\\u%04x".formatted(found.group().codePointAt(0)));
  }
}
