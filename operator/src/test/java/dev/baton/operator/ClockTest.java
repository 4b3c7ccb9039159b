package dev.baton.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.baton.operator.process.OperatorMain;
import org.junit.jupiter.api.Test;

/** The simulator can run only code that takes its time from the clock that it is given. */
class ClockTest {
  private static final String SYSTEM_TIME =
      "java\\.time\\..*\\.now|java\\.time\\.(Clock|InstantSource)\\.(system|tick).*"
          + "|java\\.lang\\.System\\.(currentTimeMillis|nanoTime)|java\\.lang\\.Thread\\.sleep";

  @Test
  void onlyTheMainClassKnowsTheSystemsClock() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(OperatorMain.class)
        .should()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "the target is the system's time",
                access ->
                    (access.getTargetOwner().getName() + "." + access.getName())
                        .matches(SYSTEM_TIME)))
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.baton.operator"));
  }
}
