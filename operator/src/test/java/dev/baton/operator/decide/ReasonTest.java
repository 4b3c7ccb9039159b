package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.operator.decide.model.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps docs/troubleshooting.md complete and true. */
class ReasonTest {
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `(\\w+)` \\|");

  @Test
  void everyReasonHasARowAndEveryRowAReason() throws IOException {
    String page = Files.readString(Path.of("..", "docs", "troubleshooting.md"));
    String conditions = page.substring(0, page.indexOf("\n## Events\n"));

    assertThat(ROW.matcher(conditions).results().map(row -> row.group(1)))
        .containsExactlyInAnyOrderElementsOf(Stream.of(Reason.values()).map(Reason::text).toList());
  }
}
