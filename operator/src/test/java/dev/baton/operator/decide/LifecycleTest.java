package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.step.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the tables in docs/architecture.md, those in the code, and the steps in agreement. */
class LifecycleTest {
  /** A row's first four cells: the goal, the conditions, the step and the phase. */
  private static final Pattern ROW = Pattern.compile("(?m)^\\|(?:[^|\\n]*\\|){4}");

  @Test
  void theDocumentedTableOfAJobIsTheOneThatRuns() throws IOException {
    assertThat(rowsUnder("## The life cycle"))
        .containsExactlyElementsOf(Lifecycle.JOB.stream().map(LifecycleTest::cells).toList());
  }

  @Test
  void theDocumentedTableOfASessionIsTheOneThatRuns() throws IOException {
    assertThat(rowsUnder("## Sessions"))
        .containsExactlyElementsOf(Lifecycle.SESSION.stream().map(LifecycleTest::cells).toList());
  }

  @Test
  void everyStepHasARow() {
    assertThat(
            new ClassFileImporter()
                .importPackagesOf(Step.class).stream()
                    .filter(type -> type.isAssignableTo(Step.class) && !type.isInterface())
                    .map(JavaClass::getName))
        .hasSameElementsAs(
            Stream.concat(Lifecycle.JOB.stream(), Lifecycle.SESSION.stream())
                .map(row -> row.step().getClass().getName())
                .toList());
  }

  @Test
  void theFilesThatTeachTheLifeCycleStayShort() throws IOException {
    Path decide = Path.of("src/main/java/dev/baton/operator/decide");
    int lines = 0;
    for (String name : List.of("Decider", "model/Goal", "Lifecycle", "When", "model/RunState")) {
      lines += Files.readAllLines(decide.resolve(name + ".java")).size();
    }

    assertThat(lines).isLessThanOrEqualTo(600);
  }

  private static List<String> rowsUnder(String heading) throws IOException {
    String page = Files.readString(Path.of("..", "docs", "architecture.md"));
    int start = page.indexOf("| Goal | When | Step | Phase |", page.indexOf(heading));
    String table = page.substring(start, page.indexOf("\n\n", start));
    return ROW.matcher(table).results().skip(2).map(MatchResult::group).toList();
  }

  private static String cells(Row<?> row) {
    String when =
        row.when().stream()
            .map(condition -> condition.name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .collect(Collectors.joining(", "));
    return "| %s | %s | `%s`%s | %s |"
        .formatted(
            row.goal().equals(Goal.class) ? "any" : row.goal().getSimpleName(),
            when.isEmpty() ? "always" : when,
            row.step().getClass().getSimpleName(),
            row.partOfStop() ? " (stop)" : "",
            row.phase().text());
  }
}
