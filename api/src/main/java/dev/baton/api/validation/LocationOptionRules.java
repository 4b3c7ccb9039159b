package dev.baton.api.validation;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionMaps;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Checks the options that name jars, and the directories that {@link StateRules} does not check.
 */
final class LocationOptionRules {
  private static final List<String> DIRECTORIES =
      List.of(
          "jobmanager.archive.fs.dir",
          "job-result-store.storage-path",
          "state.changelog.dstl.dfs.base-path",
          "dstl.dfs.base-path");

  private LocationOptionRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    for (String key : DIRECTORIES) {
      Optional<String> directory = resolved.options.get(key).filter(text -> !text.isEmpty());
      check(resolved, key, directory.stream().toList(), Locations::ofStorage, findings);
    }
    checkList(resolved, OptionKeys.ARTIFACT_LIST, Locations::ofFile, findings);
    // An entry of a class path may be a directory.
    checkList(resolved, "pipeline.classpaths", Locations::ofAny, findings);
  }

  private static void checkList(
      ResolvedSpec resolved,
      String key,
      Function<String, Optional<String>> rule,
      FindingCollector findings) {
    check(resolved, key, OptionMaps.list(resolved.options.get(key).orElse("")), rule, findings);
  }

  private static void check(
      ResolvedSpec resolved,
      String key,
      List<String> locations,
      Function<String, Optional<String>> rule,
      FindingCollector findings) {
    for (String location : locations) {
      rule.apply(location)
          .ifPresent(advice -> findings.refuseIfNew(resolved.pathOf(key), location, advice));
    }
  }
}
