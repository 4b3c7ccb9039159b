package dev.baton.operator.decide;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.baton.api.config.Policy;
import dev.baton.api.status.Cluster;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.MembershipDraft;
import dev.baton.operator.decide.goal.InitialSource;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.status.Decisions;
import dev.baton.operator.decide.step.AwaitApacheJob;
import dev.baton.operator.decide.step.CheckApacheResource;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.Constraints;
import dev.baton.operator.observation.Observation;
import org.junit.jupiter.api.Test;

/** Keeps what is special about session jobs and about migration out of the rest of the decision. */
class SeamsTest {
  private static final JavaClasses DECIDE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackagesOf(Decider.class);

  @Test
  void onlyTheHostingAndTheDraftAskForTheRoleInASession() {
    onlyCalledBy(belongToAnyOf(Hosting.class, Draft.class), Observation.class, "sessionRole");
  }

  @Test
  void onlyTheHostingAsksWhichSessionAClusterIsOn() {
    onlyCalledBy(assignableTo(Hosting.class), ClusterView.class, "host");
    // A refused resource has no observation, and its status must still point at the session's pods.
    // The autoscaler's poller has none either.
    onlyCalledBy(
        assignableTo(Hosting.class).or(simpleName("ApacheStatus")).or(simpleName("ScalingLimits")),
        Cluster.class,
        "host");
  }

  @Test
  void onlyTheHostingUsesASessionJobsMembership() {
    noClasses()
        .that(
            DescribedPredicate.not(
                assignableTo(Hosting.class)
                    .or(resideInAPackage(Draft.class.getPackageName()))
                    .or(belongToAnyOf(Decisions.class))))
        .should()
        .accessClassesThat()
        .belongToAnyOf(MembershipDraft.class)
        .check(DECIDE);
  }

  @Test
  void onlyItsStepsAndTheInitialSourceKnowOfTheApacheOperatorsJob() {
    onlyCalledBy(belongToAnyOf(InitialSource.class), Policy.Restoring.class, "fromApache");
    onlyCalledBy(
        belongToAnyOf(InitialSource.class, CheckApacheResource.class, AwaitApacheJob.class),
        Constraints.class,
        "apache");
  }

  /** Also fails if nothing calls the method, so that a rename cannot empty the rule. */
  private static void onlyCalledBy(
      DescribedPredicate<JavaClass> allowed, Class<?> owner, String method) {
    assertThat(
            DECIDE.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(
                    access ->
                        access.getTargetOwner().isEquivalentTo(owner)
                            && access.getName().equals(method)))
        .isNotEmpty()
        .allMatch(access -> allowed.test(access.getOriginOwner()), allowed.getDescription());
  }
}
