package dev.baton.api.validation;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionMaps;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The options that name jars, and the directories that {@link StateRules} does not look at. */
final class LocationOptionRules {
  private static final List<String> DIRECTORIES =
      List.of(
          "jobmanager.archive.fs.dir",
          "job-result-store.storage-path",
          "state.changelog.dstl.dfs.base-path",
          "dstl.dfs.base-path");

  private LocationOptionRules() {}

  static void check(ResolvedSpec subject, FindingCollector report) {
    for (String key : DIRECTORIES) {
      Optional<String> directory = subject.options.get(key).filter(text -> !text.isEmpty());
      check(subject, key, directory.stream().toList(), Locations::ofStorage, report);
    }
    checkList(subject, OptionKeys.ARTIFACT_LIST, Locations::ofFile, report);
    // An entry of a class path may be a directory.
    checkList(subject, "pipeline.classpaths", Locations::ofAny, report);
  }

  private static void checkList(
      ResolvedSpec subject,
      String key,
      Function<String, Optional<String>> rule,
      FindingCollector report) {
    check(subject, key, OptionMaps.list(subject.options.get(key).orElse("")), rule, report);
  }

  private static void check(
      ResolvedSpec subject,
      String key,
      List<String> locations,
      Function<String, Optional<String>> rule,
      FindingCollector report) {
    for (String location : locations) {
      rule.apply(location)
          .ifPresent(advice -> report.refuseIfNew(subject.pathOf(key), location, advice));
    }
  }
}
