package dev.baton.operator.decide.goal;

import dev.baton.api.config.AutoscalerPolicy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.ScalingKind;
import dev.baton.api.status.ScalingStep;
import dev.baton.operator.autoscale.Autoscaler;
import dev.baton.operator.autoscale.Limits;
import dev.baton.operator.autoscale.Steps;
import dev.baton.operator.decide.draft.AutoscalingDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.TaskFailures;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.ScalingLimits;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.TaskFailure;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * Joins the autoscaler to the life cycle. A step of its own is a start of the version that runs,
 * with its state, at another size.
 */
public final class Rescales {
  private Rescales() {}

  /** Lets the autoscaler decide, and ends a step that the job has no more use for. */
  public static void track(Draft draft) {
    AutoscalingDraft scaling = draft.autoscaling();
    AutoscalerPolicy policy = draft.policy().autoscaler();
    if (!scaling.exists() && policy.enabled() && !draft.onlyChecks()) {
      scaling.record(Autoscaling.initial(policy.resetNonce()));
    }
    // From its approval on, a candidate may have the old job stopped for it.
    if (!scaling.exists()
        || (draft.candidate().hasPurpose(Purpose.RESCALE) && draft.candidate().isChecked())) {
      return;
    }
    Optional<ScalingStep> before = scaling.pendingStep();
    followJob(draft);
    Optional<String> reset = whyReset(draft);
    if (reset.isPresent()) {
      reset(draft, reset.get());
    } else if (scaling.isPending(ScalingKind.RESET)) {
      scaling.record(Steps.withdraw(scaling.get(), "The spec no longer asks for it."));
    } else if (draft.job().state() == RunState.RUNNING
        && draft.observed().load() != null
        && isStoredRun(draft)) {
      limits(draft)
          .ifPresent(
              limits ->
                  scaling.record(
                      Autoscaler.decide(
                          scaling.get(),
                          Objects.requireNonNull(draft.observed().load()),
                          limits,
                          draft.now())));
    }
    if (before.isPresent()
        && !before.map(Rescales::identity).equals(scaling.pendingStep().map(Rescales::identity))) {
      abandon(draft, before.get());
    }
  }

  /** The start that the autoscaler asks for. */
  static Optional<Start> goal(Draft draft) {
    if (!draft.job().isActive() || !draft.hasRevision(draft.job().attempt().version())) {
      return Optional.empty();
    }
    return draft
        .autoscaling()
        .pendingStep()
        .filter(
            step ->
                Steps.backingOff(draft.autoscaling().get(), step.kind(), draft.now())
                    .map(RetryState::retryAt)
                    .map(draft::reached)
                    .orElse(true))
        .map(step -> Goals.restart(draft, draft.job().run(), Purpose.RESCALE));
  }

  /** Takes note that a job has been released. */
  public static void afterRelease(Draft draft) {
    AutoscalingDraft scaling = draft.autoscaling();
    if (draft.job().attempt().purpose() == Purpose.RESCALE) {
      markApplied(draft);
    } else if (scaling.exists() && !mayYetBeRolledBack(draft)) {
      scaling.record(Steps.restarted(scaling.get()));
    }
  }

  /** A rollback needs the step, for the size to return to. */
  private static boolean mayYetBeRolledBack(Draft draft) {
    return draft.job().attempt().purpose() == Purpose.RECOVERY
        && draft.job().rollbackTarget() != null
        && draft.autoscaling().appliedStep().isPresent();
  }

  public static void markApplied(Draft draft) {
    limits(draft)
        .ifPresent(
            limits ->
                draft
                    .autoscaling()
                    .record(Steps.applied(draft.autoscaling().get(), limits, draft.now())));
  }

  /** Takes note that the job is rolled back to its former size. */
  public static void noteRollback(Draft draft) {
    if (draft.autoscaling().appliedStep().isPresent()) {
      blameKeptCluster(draft);
      fail(draft, "It did not start with the new one. " + Proof.whyNotProven(draft));
    }
  }

  /** Takes note that the step's candidate is dropped. */
  public static Report noteDropped(Draft draft, Verdict.Drop drop) {
    OptionalInt room = Hosting.of(draft).slotsThatFit(drop.reason());
    boolean grows =
        draft
            .autoscaling()
            .pendingStep()
            .map(ScalingStep::to)
            .flatMap(
                size ->
                    limits(draft)
                        .map(
                            limits -> limits.taskManagersFor(size.slots()) > limits.taskManagers()))
            .orElse(false);
    if (draft.autoscaling().isPending(ScalingKind.UNDO) && TaskFailures.keepsFailing(draft)) {
      // The job gives no metrics at this size, so nothing else would ever take it off it.
      draft
          .autoscaling()
          .record(Steps.postponed(draft.autoscaling().get(), drop.message(), draft.now()));
    } else if (draft.candidate().keepsCluster()
        && (drop.reason() == Reason.NODE_DRAINING || drop.reason() == Reason.NODE_LOST)) {
      draft
          .autoscaling()
          .record(
              Steps.withdraw(
                  draft.autoscaling().get(), "A pod of the cluster has to leave its node."));
    } else if (room.isPresent() && grows) {
      draft
          .autoscaling()
          .record(
              Steps.lacksRoom(
                  draft.autoscaling().get(), room.getAsInt(), drop.message(), draft.now()));
    } else {
      fail(draft, drop.message());
    }
    return Report.of(drop.reason(), drop.message());
  }

  /**
   * A job runs its spec at any size, so it is ready for as long as a rescale has not interrupted
   * it.
   */
  public static Summary describe(Draft draft, Goal goal, Summary summary, Supplier<Summary> ofJob) {
    if (!(goal instanceof Start start && start.purpose() == Purpose.RESCALE)
        || draft.job().state() != RunState.RUNNING
        || !draft.job().isHealthy()) {
      return summary;
    }
    Report report = ofJob.get().report();
    return draft
        .autoscaling()
        .pendingStep()
        .map(
            step ->
                new Summary(
                    Phase.RESCALING, report.and(step.message()).and(summary.report().message())))
        .orElseGet(ofJob);
  }

  /** Empty without the record of the job's revision. */
  public static Optional<Limits> limits(Draft draft) {
    return Optional.ofNullable(draft.revision(draft.job().attempt().version()))
        .map(revision -> ScalingLimits.of(draft.policy(), draft.stored(), revision));
  }

  private static void followJob(Draft draft) {
    AutoscalingDraft scaling = draft.autoscaling();
    if (scaling.appliedStep().isPresent() && draft.job().endedAs(Outcome.FAILED)) {
      blameKeptCluster(draft);
      fail(draft, draft.job().end().message());
    } else if (scaling.appliedStep().isPresent()
        && runsWithoutRollback(draft)
        && TaskFailures.keepsFailing(draft)) {
      String cause =
          TaskFailures.last(TaskFailures.all(draft))
              .map(TaskFailure::cause)
              .orElse("Flink gives no cause");
      blameKeptCluster(draft);
      scaling.record(
          Steps.undoFailing(
              scaling.get(),
              "The job keeps failing at its new size: " + Report.sentence(cause),
              draft.now()));
    }
    ScalingStep step = scaling.pendingStep().orElse(null);
    if (step == null) {
      if (!draft.job().isActive()) {
        scaling.record(Steps.withoutVerdict(scaling.get()));
      }
      return;
    }
    boolean outlastsFailover = step.takesBack() || step.mayHaveReachedFlink();
    if (draft.job().hasEnded() && step.kind() == ScalingKind.UNDO) {
      markApplied(draft);
    } else if (!draft.job().isActive() || (!draft.job().isHealthy() && !outlastsFailover)) {
      scaling.record(Steps.withdraw(scaling.get(), "The job is not running."));
    }
  }

  /** Some jobs cannot run twice in one JVM, as when they load a native library. */
  private static void blameKeptCluster(Draft draft) {
    Attempt failing = draft.job().attempt();
    if (failing.purpose() == Purpose.RESCALE && failing.cluster() != failing.number()) {
      draft.autoscaling().record(draft.autoscaling().get().withNeedsNewClusters(true));
    }
  }

  private static Optional<String> whyReset(Draft draft) {
    AutoscalerPolicy policy = draft.policy().autoscaler();
    if (!policy.enabled()) {
      return Optional.of("The autoscaler is turned off.");
    }
    if (draft.autoscaling().hasChosen()
        && draft.revisionOfSpec().filter(revision -> !revision.onDemand()).isPresent()) {
      return Optional.of("spec.taskManager.replicas is set.");
    }
    return policy.resetNonce() == null
            || policy.resetNonce().equals(draft.autoscaling().get().resetNonce())
        ? Optional.empty()
        : Optional.of("spec.job.autoscalerResetNonce has changed.");
  }

  /** A job that is going to start anyway needs no rescale for it. */
  private static void reset(Draft draft, String why) {
    AutoscalingDraft scaling = draft.autoscaling();
    AutoscalerPolicy policy = draft.policy().autoscaler();
    if (scaling.pendingStep().filter(ScalingStep::mayHaveReachedFlink).isPresent()) {
      return;
    }
    boolean startsAnyway = !draft.job().isActive() || Goals.change(draft).isPresent();
    if (scaling.hasChosen() && startsAnyway) {
      if (draft.candidate().isChecked() && !draft.candidate().isBlocked()) {
        return;
      }
      // It has been given the size that is now forgotten.
      draft.candidate().discard();
    }
    if (!scaling.hasChosen() || startsAnyway) {
      if (policy.enabled()) {
        scaling.record(Autoscaling.initial(policy.resetNonce()));
      } else {
        scaling.clear();
      }
    } else if (runsWithoutRollback(draft)
        && !scaling.isPending(ScalingKind.RESET)
        && Steps.backingOff(scaling.get(), ScalingKind.RESET, draft.now()).isEmpty()) {
      scaling.record(Steps.reset(scaling.get(), why, draft.now()));
    }
  }

  /** Whether the job runs, and no rollback would end it if it failed. */
  private static boolean runsWithoutRollback(Draft draft) {
    return draft.job().state() == RunState.RUNNING
        || (draft.job().state() == RunState.PROVING && draft.job().rollbackTarget() == null);
  }

  /** Gives up what has been prepared for a step. */
  private static void abandon(Draft draft, ScalingStep step) {
    if (draft.candidate().hasPurpose(Purpose.RESCALE)) {
      draft.candidate().discard();
    }
    if (step.inPlace()) {
      draft.clusters().resize(draft.job().attempt().cluster(), step.inPlaceFrom());
    }
  }

  private static void fail(Draft draft, String why) {
    if (draft.autoscaling().exists() && draft.autoscaling().get().step() != null) {
      draft.autoscaling().record(Steps.failed(draft.autoscaling().get(), why, draft.now()));
    }
  }

  /**
   * The limits are read from the stored status, so a run that has only just been proven waits for
   * the next decision.
   */
  private static boolean isStoredRun(Draft draft) {
    return draft.job().run().equals(draft.stored().current());
  }

  private static ScalingStep identity(ScalingStep step) {
    return step.withConfirmed(false);
  }
}
