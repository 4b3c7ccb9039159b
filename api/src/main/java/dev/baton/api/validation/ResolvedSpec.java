package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.FlinkVersion;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionTree;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.config.Policy;
import dev.baton.api.config.Role;
import dev.baton.api.config.Spellings;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The spec under validation, with its options resolved and traced back to where they were written.
 */
final class ResolvedSpec {
  /** Prefixes the paths of what came from the operator's installation rather than from the spec. */
  static final String DEFAULTS = "(operator defaults)";

  /** One option as written, and the path that names it. */
  record WrittenOption(String path, OptionTree.Leaf leaf) {
    /** The option's newest name. */
    String key() {
      return Spellings.newest(leaf.key());
    }
  }

  final FlinkDeploymentSpec spec;
  final Defaults defaults;
  final FlinkOptions options;
  final Policy policy;

  /** The options in the spec itself, in order, repeats included. */
  final List<WrittenOption> ownOptions;

  private final Map<String, WrittenOption> inEffect = new HashMap<>();

  ResolvedSpec(FlinkDeploymentSpec spec, Defaults defaults) {
    this.spec = spec;
    this.defaults = defaults;
    options = FlinkOptions.of(defaults.flinkConfiguration(), spec.flinkConfiguration());
    policy = Policy.of(spec, options);
    ownOptions = written("spec", spec.flinkConfiguration());
    Stream.concat(written(DEFAULTS, defaults.flinkConfiguration()).stream(), ownOptions.stream())
        .filter(option -> option.leaf().text().isPresent())
        .forEach(option -> inEffect.put(option.key(), option));
  }

  /**
   * The path at which the option in effect was written, in the spelling used there. For an unset
   * option, the path at which it would be written.
   */
  String pathOf(String key) {
    WrittenOption option = inEffect.get(key);
    return option == null ? path("spec", key) : option.path();
  }

  boolean setsItself(String key) {
    return inEffect.containsKey(key) && pathOf(key).startsWith("spec.");
  }

  /** Whether the option has a value, even one from a Secret. */
  boolean sets(String key) {
    return inEffect.containsKey(key)
        || Stream.ofNullable(spec.flinkConfigurationFrom())
            .flatMap(List::stream)
            .anyMatch(secret -> secret != null && key.equals(secret.option()));
  }

  /**
   * Whether the job keeps its state, and the spec names either an upgradeMode or a directory for
   * that state.
   */
  boolean isStateful() {
    return policy.keepsState()
        && (policy.modeWritten()
            || options.get(OptionKeys.CHECKPOINT_DIRECTORY).isPresent()
            || options.get(OptionKeys.SAVEPOINT_DIRECTORY).isPresent());
  }

  Optional<FlinkVersion> flinkVersion() {
    return Optional.ofNullable(spec.flinkVersion()).flatMap(FlinkVersion::parse);
  }

  JsonNode mergedTemplate(Role role) {
    return PodTemplates.withOptions(role, spec, defaults, options);
  }

  private static List<WrittenOption> written(String root, @Nullable JsonNode tree) {
    return OptionTree.leaves(tree).stream()
        .map(leaf -> new WrittenOption(path(root, leaf.key()), leaf))
        .toList();
  }

  private static String path(String root, String key) {
    return root + ".flinkConfiguration[" + key + "]";
  }
}
