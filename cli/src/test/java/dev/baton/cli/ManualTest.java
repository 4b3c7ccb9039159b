package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What can be checked of the manual without a cluster. ManualIT runs the rest. */
class ManualTest {
  static Stream<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../docs"))) {
      return Stream.concat(
          Stream.of(Path.of("../README.md")), files.filter(file -> file.toString().endsWith(".md")))
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyCommandOfThePluginHasTheOptionsThatItIsShownWith(Path page) throws IOException {
    for (var shown :
        Pattern.compile("kubectl baton ([a-z]+)([^`#|>\\n]*)")
            .matcher(Files.readString(page))
            .results()
            .toList()) {
      Invocation help = Invocation.of(shown.group(1), "--help");

      assertThat(help.out()).as(shown.group()).startsWith("Usage: kubectl baton " + shown.group(1));
      Pattern.compile("(?<= )--?[a-z][a-z-]*")
          .matcher(shown.group(2))
          .results()
          .forEach(
              option ->
                  assertThat(help.out())
                      .as(shown.group())
                      .containsPattern(" " + option.group() + "[ ,=\\[]"));
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsSomewhere(Path page) throws IOException {
    for (var link :
        Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)")
            .matcher(Files.readString(page))
            .results()
            .toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));

      assertThat(target).as(link.group()).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(
                        heading ->
                            heading
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("[^a-z0-9 -]", "")
                                .strip()
                                .replace(' ', '-')))
            .as(link.group())
            .contains(link.group(2));
      }
    }
  }
}
