package dev.baton.operator;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.implement;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.baton.operator.decide.step.Step;
import dev.baton.operator.observation.SessionRole;
import org.junit.jupiter.api.Test;

/** The borders that keep the decision pure, and the packages free of circles. */
class BordersTest {
  private static final JavaClasses BATON =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.baton");
  private static final String[] PURE = {
    "dev.baton.operator.decide..", "dev.baton.operator.observation", "dev.baton.operator.autoscale"
  };

  @Test
  void theDecisionKnowsNoClientAndNoInputOrOutput() {
    classes()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.baton.operator.decide..",
            "dev.baton.operator.observation",
            "dev.baton.operator.autoscale",
            "dev.baton.api..",
            "java.lang",
            "java.lang.invoke",
            "java.lang.runtime",
            "java.nio.charset",
            "java.time..",
            "java.util",
            "java.util.function",
            "java.util.stream",
            "org.jspecify..",
            "")
        .check(BATON);
  }

  @Test
  void theDecisionReadsNoClockNoChanceAndNoEnvironment() {
    noClasses()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .accessTargetWhere(
            target(
                "java\\.time\\..*\\.now|java\\.time\\.(Clock|InstantSource)\\..*"
                    + "|java\\.lang\\.(System|Thread|Runtime)\\..*|java\\.util\\.(Date|Calendar)\\..*"
                    + "|java\\..*[rR]andom.*|dev\\.baton\\.api\\.config\\.Defaults\\.read"))
        .check(BATON);
  }

  @Test
  void theOperatorsPackagesFormNoCircle() {
    slices().matching("dev.baton.operator.(**)").should().beFreeOfCycles().check(BATON);
  }

  @Test
  void noStepCallsAStepAndOnlyTheTableKnowsThem() {
    noClasses()
        .that()
        .doNotHaveFullyQualifiedName("dev.baton.operator.decide.Lifecycle")
        .should()
        .dependOnClassesThat(implement(Step.class))
        .check(BATON);
  }

  @Test
  void onlyTheHostingAsksWhetherAJobIsOnASession() {
    noClasses()
        .that()
        .resideInAPackage("dev.baton.operator.decide..")
        .and()
        .resideOutsideOfPackage("dev.baton.operator.decide.hosting")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(SessionRole.SessionJob.class)
        .check(BATON);
  }

  @Test
  void observersCallNothingThatWrites() {
    noClasses()
        .that()
        .resideInAPackage("dev.baton.operator.observe..")
        .should()
        .accessTargetWhere(
            target(
                "io\\.fabric8\\.kubernetes\\.client\\..*\\."
                    + "(create|update|patch|replace|edit|accept|delete|evict|scale|serverSideApply|raw).*"
                    + "|dev\\.baton\\.operator\\.remote\\.(FlinkCommands\\..*|SubmitterClient\\.send)"
                    + "|dev\\.baton\\.operator\\.(dependent|reconcile)\\..*"))
        .check(BATON);
  }

  @Test
  void theApiKnowsNeitherTheOperatorNorFlink() {
    noClasses()
        .that()
        .resideInAPackage("dev.baton.api..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.baton.operator..", "io.javaoperatorsdk..", "org.apache.flink..")
        .check(BATON);
  }

  private static DescribedPredicate<JavaAccess<?>> target(String pattern) {
    return DescribedPredicate.describe(
        "the target matches " + pattern,
        access -> (access.getTargetOwner().getName() + "." + access.getName()).matches(pattern));
  }
}
