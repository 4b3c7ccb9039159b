package dev.baton.operator.process;

import dev.baton.api.config.Defaults;
import dev.baton.operator.dependent.JobAccount;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the chart tells the operator through its environment.
 *
 * @param watchedNamespaces empty for all
 * @param lease null for no leader election
 * @param maxConcurrentUpgrades 0 for no limit
 */
record Settings(
    String namespace,
    String podName,
    Set<String> watchedNamespaces,
    @Nullable String labelSelector,
    Defaults defaults,
    @Nullable String lease,
    String keySecret,
    Path submitterJar,
    int maxConcurrentUpgrades,
    @Nullable JobAccount jobAccount) {

  static Settings from(Map<String, String> environment) {
    Function<String, Optional<String>> optional =
        name ->
            Optional.ofNullable(environment.get(name))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    UnaryOperator<String> required =
        name ->
            optional
                .apply(name)
                .orElseThrow(
                    () ->
                        new IllegalArgumentException("Set the environment variable " + name + "."));
    return new Settings(
        required.apply("BATON_NAMESPACE"),
        required.apply("BATON_POD_NAME"),
        optional.apply("BATON_WATCH_NAMESPACES").map(Settings::names).orElse(Set.of()),
        optional.apply("BATON_LABEL_SELECTOR").orElse(null),
        optional
            .apply("BATON_DEFAULTS_FILE")
            .map(Path::of)
            .map(Defaults::read)
            .orElse(Defaults.NONE),
        optional.apply("BATON_LEASE").orElse(null),
        required.apply("BATON_KEY_SECRET"),
        Path.of(optional.apply("BATON_SUBMITTER_JAR").orElse("/opt/baton/submitter.jar")),
        optional.apply("BATON_MAX_CONCURRENT_UPGRADES").map(Integer::parseUnsignedInt).orElse(0),
        optional
            .apply("BATON_JOB_ACCOUNT")
            .map(
                name -> new JobAccount(name, names(required.apply("BATON_JOB_ACCOUNT_NAMESPACES"))))
            .orElse(null));
  }

  private static Set<String> names(String list) {
    return Set.copyOf(Arrays.asList(list.split("\\s*,\\s*")));
  }
}
