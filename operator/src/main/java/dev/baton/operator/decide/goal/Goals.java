package dev.baton.operator.decide.goal;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Keep;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Goal.Suspend;
import dev.baton.operator.decide.model.Goal.Vacate;
import dev.baton.operator.decide.model.Retries;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Versions;
import java.util.Objects;
import java.util.Optional;

/** Chooses between the change that the spec asks for and the repair that the job needs. */
public final class Goals {
  private Goals() {}

  public static Goal choose(Draft draft) {
    if (draft.intent().spec() == null ? draft.suspended() : draft.policy().suspended()) {
      return new Suspend();
    }
    Optional<Start> change = change(draft);
    Optional<Start> repair = repair(draft);
    Optional<String> unavailable = Hosting.of(draft).whyUnavailable();
    if (unavailable.isPresent()) {
      boolean over = draft.runState().hasEnded() && change.isEmpty() && repair.isEmpty();
      return over ? new Keep() : new Vacate(unavailable.get());
    }
    if (draft.candidateState() == CandidateState.CHECKED) {
      if (change.isPresent() && draft.hasCandidateFor(change.get())) {
        return change.get();
      }
      if (committedToCandidate(draft)) {
        return Start.of(draft.candidate());
      }
    }
    if (repair.isPresent() && (change.isEmpty() || repairComesFirst(draft, repair.get()))) {
      return repair.get();
    }
    return change.isPresent() ? change.get() : new Keep();
  }

  /**
   * Forgets a failed upgrade once its spec is in place after all, as a rollback can bring about.
   */
  public static void forgetObsoleteFailure(Draft draft) {
    if (draft.upgradeFailure() != null && requested(draft).isEmpty()) {
      draft.clearUpgradeFailure();
    }
  }

  /** The start that the spec asks for, unless it has failed for good or lacks its snapshot. */
  public static Optional<Start> change(Draft draft) {
    RetryState failure = draft.upgradeFailure();
    return failure != null && failure.retryAt() == null
        ? Optional.empty()
        : requested(draft).filter(start -> !InitialState.unresolved(start));
  }

  /** The start that would put the spec in place, unless it is in place or invalid. */
  public static Optional<Start> requested(Draft draft) {
    Version spec = draft.intent().spec();
    if (spec == null) {
      return Optional.empty();
    }
    if (!draft.hasRun()) {
      return Optional.of(new Start(spec, Purpose.START, InitialState.ofFirstRun(draft)));
    }
    Run run = draft.run();
    Version running = run.attempt().version();
    Version version = withUsableNonces(draft, spec);
    boolean finished = Reruns.finished(run);
    if (finished
        ? !Reruns.requestedBy(draft, version)
        : version.equals(running) && !draft.suspended()) {
      return Optional.empty();
    }
    if (!Objects.equals(version.savepointRedeployNonce(), running.savepointRedeployNonce())) {
      return Optional.of(new Start(version, Purpose.REDEPLOY, InitialState.named(draft)));
    }
    boolean empty = finished || !draft.policy().keepsState();
    boolean lenient =
        draft.policy().allowNonRestoredState()
            || (version.equals(running) && run.launch().allowNonRestoredState());
    return Optional.of(
        new Start(
            version,
            draft.suspended() ? Purpose.RESUME : Purpose.UPGRADE,
            new Origin(empty ? OriginKind.EMPTY : OriginKind.NEWEST, null, lenient)));
  }

  /** The start that would bring a failing or dead job back, or keep it with its session. */
  public static Optional<Start> repair(Draft draft) {
    if (!draft.hasRun() || draft.suspended()) {
      return Optional.empty();
    }
    Fallback target = draft.rollbackTarget();
    if (target != null && Rollbacks.isDue(draft, target)) {
      return again(draft, target.run(), Purpose.ROLLBACK);
    }
    Run run = draft.run();
    if (draft.revision(run.attempt().version()) == null) {
      return Optional.empty();
    }
    if (draft.jobActive()) {
      return Hosting.of(draft).isDueToMove() ? again(draft, run, Purpose.MOVE) : Optional.empty();
    }
    return Reruns.staysDown(draft) || Durability.refusal(draft).isPresent()
        ? Optional.empty()
        : again(draft, run, Purpose.RECOVERY);
  }

  /**
   * Once the old job is being stopped for a candidate, that candidate is started even if the spec
   * has moved on, since it is the quickest way back to a running job. Only a revert turns back.
   */
  private static boolean committedToCandidate(Draft draft) {
    Candidate candidate = draft.candidate();
    if (!draft.hasRun() || candidate.obstacle() != null) {
      return false;
    }
    boolean stopping = draft.runState() == RunState.STOPPING || draft.jobEndedAs(Outcome.STOPPED);
    boolean stillWanted =
        candidate.attempt().purpose() == Purpose.ROLLBACK
            ? draft.rollbackTarget() != null
            : candidate.attempt().purpose() == Purpose.MOVE
                || draft.intent().spec() == null
                || requested(draft).isPresent();
    return stopping && stillWanted;
  }

  /**
   * The version that worked comes back before an unchecked change is tried. The change comes first
   * if that version keeps failing, or if the change arrived while the job was down and so may be
   * the cure.
   */
  private static boolean repairComesFirst(Draft draft, Start repair) {
    if (repair.purpose() == Purpose.MOVE && Durability.refusal(draft).isPresent()) {
      return false;
    }
    RetryState failure = draft.upgradeFailure();
    if (failure != null) {
      return Retries.backingOff(draft, failure)
          || !Retries.keepsFailing(draft)
          || draft.hasCandidateFor(repair);
    }
    if (repair.purpose() == Purpose.ROLLBACK) {
      return draft.run().attempt().version().equals(draft.intent().spec());
    }
    return draft.runState().hasEnded()
        && draft.end().generation() == draft.intent().generation()
        && !Retries.keepsFailing(draft);
  }

  private static Optional<Start> again(Draft draft, Run run, Purpose purpose) {
    Policy policy = draft.policy();
    Origin origin =
        new Origin(
            policy.keepsState() ? OriginKind.NEWEST : OriginKind.NEWEST_IF_READABLE,
            null,
            policy.allowNonRestoredState() || run.launch().allowNonRestoredState());
    return Optional.of(new Start(run.attempt().version(), purpose, origin));
  }

  /**
   * A nonce that has been acted on comes back with every revert in Git. It then rewinds nothing,
   * and restarts the job only if that costs neither state nor repeated output.
   */
  private static Version withUsableNonces(Draft draft, Version spec) {
    Run run = draft.run();
    boolean harmless =
        draft.policy().keepsState()
            && !Reruns.finished(run)
            && (run.launch().checkpointing() == Checkpointing.PERIODIC
                || (run.launch().checkpointing() == Checkpointing.ON_REQUEST
                    && run.storage().recorded()));
    Long restart = spec.restartNonce();
    Long redeploy = spec.savepointRedeployNonce();
    return Versions.inheritingNonces(
        new Version(
            spec.revision(),
            harmless || draft.actedOn().isNewRestart(restart) ? restart : null,
            draft.actedOn().isNewRedeploy(redeploy) ? redeploy : null),
        run.attempt().version());
  }
}
