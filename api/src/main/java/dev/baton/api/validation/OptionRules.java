package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.AutoscalerOption;
import dev.baton.api.config.Credentials;
import dev.baton.api.config.Durations;
import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionTree;
import dev.baton.api.config.Sizes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks the options in {@code flinkConfiguration}, one by one. */
final class OptionRules {
  private static final Pattern KEY = Pattern.compile("[^\\s\\p{C}\\p{Z}]+");

  private static final Pattern READ_BY_SUBMITTER =
      Pattern.compile(
          "user\\.artifacts\\.(artifact-list|base-dir|raw-http-enabled|http-headers(\\..+)?)");

  private OptionRules() {}

  static boolean isKey(String key) {
    return key.length() <= SizeLimits.MAX_KEY_LENGTH && KEY.matcher(key).matches();
  }

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    JsonNode tree = resolved.spec.flinkConfiguration();
    if (tree != null && !tree.isNull() && !tree.isObject()) {
      findings.error(
          "spec.flinkConfiguration",
          null,
          "must be a map of options, not a text block or a list; write one \"name: value\" on each line");
    }
    Map<String, ResolvedSpec.WrittenOption> seen = new HashMap<>();
    for (ResolvedSpec.WrittenOption option : resolved.ownOptions) {
      if (wellFormed(option, findings)) {
        ResolvedSpec.WrittenOption earlier = seen.putIfAbsent(option.key(), option);
        if (earlier != null && !agree(earlier, option)) {
          findings.error(
              option.path(),
              null,
              "disagrees with "
                  + earlier.leaf().key()
                  + ", which is the same option in another spelling or nesting; keep only one");
        }
        advise(option, findings);
      }
    }
    resolved
        .options
        .asMap()
        .forEach(
            (key, value) -> {
              Optional<OwnedOptions.Owned> owned =
                  OwnedOptions.find(key).filter(option -> !option.allows(value));
              owned
                  .filter(OwnedOptions.Owned::overruled)
                  .ifPresent(option -> findings.warn(resolved.pathOf(key), value, option.advice()));
              Optional<String> refusal =
                  owned
                      .filter(option -> !option.overruled())
                      .map(OwnedOptions.Owned::advice)
                      .or(() -> OptionTypes.problem(resolved, key));
              refusal.ifPresent(
                  advice ->
                      findings.error(
                          resolved.pathOf(key),
                          Credentials.isSecretName(key) || key.startsWith("$internal.")
                              ? null
                              : value,
                          advice));
            });
  }

  private static boolean wellFormed(ResolvedSpec.WrittenOption option, FindingCollector findings) {
    OptionTree.Leaf leaf = option.leaf();
    if (!isKey(leaf.key())) {
      // What follows a space or "=" is usually a value that slipped into the key, and may be a
      // password.
      findings.error(
          "spec.flinkConfiguration",
          null,
          "the name that begins "
              + FindingCollector.quote(leaf.key().split("[\\s=:]", 2)[0])
              + " is empty or has a space or an invisible character; write \"name: value\"");
    } else if (leaf.value()
        .valueStream()
        .anyMatch(item -> item.isContainerNode() || item.isNull())) {
      findings.error(
          option.path(),
          null,
          "a list may hold only text, numbers and booleans; write a more complex value as one quoted string");
    } else if (leaf.value().isNull()) {
      findings.warn(option.path(), null, "has no value and is ignored; give it one or remove it");
    } else {
      return leaf.text().isPresent();
    }
    return false;
  }

  private static boolean agree(
      ResolvedSpec.WrittenOption first, ResolvedSpec.WrittenOption second) {
    String a = first.leaf().text().orElseThrow();
    String b = second.leaf().text().orElseThrow();
    return a.equals(b)
        || switch (OptionCatalog.find(first.key()).map(OptionCatalog.Entry::type).orElse("text")) {
          case "text" -> false;
          case "size" -> Sizes.parse(a).equals(Sizes.parse(b));
          case "duration" -> Durations.parse(a).equals(Durations.parse(b));
          default -> a.equalsIgnoreCase(b);
        };
  }

  private static void advise(ResolvedSpec.WrittenOption option, FindingCollector findings) {
    String key = option.key();
    String value = option.leaf().text().orElseThrow();
    Optional<String> type = OptionCatalog.find(key).map(OptionCatalog.Entry::type);
    if (type.orElse("text").equals("text")
        && !value.isEmpty()
        && (Credentials.isSecretName(key) || Credentials.holdsUrlPassword(value))) {
      findings.warn(
          option.path(),
          null,
          "looks like a password, which anyone who can read this resource or its ConfigMaps will see; move it to a Secret with spec.flinkConfigurationFrom");
    }
    if (type.isEmpty()
        && !OptionTypes.OBEYED.containsKey(key)
        && !key.equals(OptionKeys.ENTRYPOINT)
        && !KubernetesOptionRules.obeys(key)
        && OwnedOptions.find(key).isEmpty()) {
      unknown(key).ifPresent(advice -> findings.warn(option.path(), null, advice));
    }
  }

  /**
   * Advice on an option that neither Flink's core nor Baton reads. Most belong to a plugin or to
   * the job, and get none.
   */
  static Optional<String> unknown(String key) {
    if (AutoscalerOption.nameIn(key).isPresent()) {
      return AutoscalerOption.find(key).isPresent()
          ? Optional.empty()
          : Optional.of(AutoscalerRules.insteadOf(key));
    }
    // Numbered options, such as RocksDB's num-files-at-level0, are known by their stem.
    Optional<String> meant =
        OptionCatalog.find(key.replaceFirst("[0-9]$", "")).isPresent()
            ? Optional.empty()
            : Misspellings.among(OptionCatalog.names(), key)
                .or(() -> Misspellings.among(OptionTypes.OBEYED.keySet(), key));
    if (meant.isPresent()) {
      return Optional.of("is not a known option; did you mean " + meant.get() + "?");
    }

    if (key.startsWith("kubernetes.operator.")) {
      return Optional.of("has no effect, because " + insteadOf(key) + "; remove it");
    }
    if (key.startsWith("user.artifacts.") && !READ_BY_SUBMITTER.matcher(key).matches()) {
      return Optional.of(
          "has no effect, because the submitter reads only artifact-list, base-dir, http-headers and raw-http-enabled; remove it");
    }
    return key.startsWith("kubernetes.")
        ? Optional.of(
            "has no effect, because Baton creates the pods and Services, not Flink; "
                + KubernetesOptionRules.insteadOf(key))
        : Optional.empty();
  }

  private static String insteadOf(String key) {
    if (key.endsWith("job-cancel.enabled")) {
      return "Baton's last-state always takes a checkpoint and then cancels the job";
    }
    if (key.matches(".*(savepoint|checkpoint|snapshot).*")) {
      return "Baton lists every snapshot as a FlinkStateSnapshot, and keeps as many as "
          + OptionKeys.HISTORY_COUNT
          + " says";
    }
    return "Baton's own settings are in its chart, and it reports through conditions and events";
  }
}
