package dev.baton.operator.decide.goal;

import dev.baton.api.config.Policy;
import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Keep;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Goal.Suspend;
import dev.baton.operator.decide.model.Goal.Vacate;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Versions;
import java.util.Objects;
import java.util.Optional;

/** Chooses between the change that the spec asks for and the repair that the job needs. */
public final class Goals {
  private Goals() {}

  public static Goal choose(Draft draft) {
    if (!draft.onlyChecks()
        && (draft.intent().spec() == null
            ? draft.job().isSuspended()
            : draft.policy().suspended())) {
      return new Suspend();
    }
    Optional<Start> change = change(draft);
    Optional<Start> repair = repair(draft);
    Optional<String> unavailable = Hosting.of(draft).whyUnavailable();
    if (unavailable.isPresent()) {
      boolean staysDown = draft.job().hasEnded() && change.isEmpty() && repair.isEmpty();
      return staysDown ? new Keep() : new Vacate(unavailable.get());
    }
    if (draft.candidate().isChecked()) {
      if (change.isPresent() && draft.candidate().isFor(change.get())) {
        return change.get();
      }
      if (committedToCandidate(draft)) {
        return draft.candidate().goal();
      }
    }
    if (repair.isPresent()
        && (change.isEmpty()
            || Promotions.isAwaited(draft, change.get())
            || repairComesFirst(draft, repair.get()))) {
      return repair.get();
    }
    Optional<Start> start = change.or(() -> Rescales.goal(draft));
    return start.isPresent() ? start.get() : new Keep();
  }

  /**
   * Forgets a failed upgrade once its spec is in place after all, as a rollback can bring about.
   */
  public static void forgetObsoleteFailure(Draft draft) {
    if (draft.failures().upgrade() != null && requested(draft).isEmpty()) {
      draft.failures().clearUpgrade();
    }
  }

  /** The start that the spec asks for, unless it has failed for good or lacks its snapshot. */
  public static Optional<Start> change(Draft draft) {
    RetryState failure = draft.failures().upgrade();
    return failure != null && failure.retryAt() == null
        ? Optional.empty()
        : requested(draft).filter(start -> !InitialState.unresolved(start));
  }

  /** The start that would put the spec in place, unless it is in place or invalid. */
  public static Optional<Start> requested(Draft draft) {
    ChangedQueryState query = draft.policy().rollout().changedQueryState();
    return startOfSpec(draft)
        .map(
            start ->
                new Start(start.version(), start.purpose(), start.origin().forChangedQuery(query)));
  }

  private static Optional<Start> startOfSpec(Draft draft) {
    Version spec = draft.intent().spec();
    if (spec == null) {
      return Optional.empty();
    }
    if (draft.onlyChecks()) {
      Origin origin = new Origin(OriginKind.NEWEST, null, draft.policy().allowNonRestoredState());
      return draft.versions().passedCheck() == null
          ? Optional.of(new Start(spec, Purpose.CHECK, origin))
          : Optional.empty();
    }
    if (!draft.job().exists()) {
      return Optional.of(new Start(spec, Purpose.START, originOfFirstJob(draft)));
    }
    Run run = draft.job().run();
    Version running = run.attempt().version();
    Version version = withUsableNonces(draft, spec);
    boolean finished = Reruns.finished(run);
    if (finished
        ? !Reruns.requestedBy(draft, version)
        : (version.equals(running) && !draft.job().isSuspended())
            || Reruns.onlyForNewData(draft, version)) {
      return Optional.empty();
    }
    if (!Objects.equals(version.savepointRedeployNonce(), running.savepointRedeployNonce())) {
      return Optional.of(new Start(version, Purpose.REDEPLOY, InitialState.named(draft)));
    }
    boolean empty = finished || !draft.policy().keepsState();
    boolean allowNonRestoredState =
        draft.policy().allowNonRestoredState()
            || (version.equals(running) && run.launch().allowNonRestoredState());
    return Optional.of(
        new Start(
            version,
            draft.job().isSuspended() ? Purpose.RESUME : Purpose.UPGRADE,
            new Origin(empty ? OriginKind.EMPTY : OriginKind.NEWEST, null, allowNonRestoredState)));
  }

  /** The start that would bring a failing or dead job back, or move it. */
  public static Optional<Start> repair(Draft draft) {
    if (!draft.job().exists() || draft.job().isSuspended()) {
      return Optional.empty();
    }
    Fallback target = draft.job().rollbackTarget();
    if (target != null && Rollbacks.isDue(draft, target)) {
      return Optional.of(restart(draft, target.run(), Purpose.ROLLBACK));
    }
    Optional<Version> previous = Watches.revertTarget(draft);
    if (previous.isPresent()) {
      // Whatever the spec allows its own changes, Baton drops no state for one of its own.
      return Optional.of(
          new Start(previous.get(), Purpose.REVERT, new Origin(OriginKind.NEWEST, null, false)));
    }
    Run run = draft.job().run();
    if (!draft.hasRevision(run.attempt().version())) {
      return Optional.empty();
    }
    if (draft.job().isActive()) {
      return Hosting.of(draft).isDueToMove()
          ? Optional.of(restart(draft, run, Purpose.MOVE))
          : Optional.empty();
    }
    return Reruns.staysDown(draft) || Durability.refusal(draft).isPresent()
        ? Optional.empty()
        : Optional.of(restart(draft, run, Purpose.RECOVERY));
  }

  /**
   * Once the old job is being stopped for a candidate, that candidate is started even if the spec
   * has moved on, since it is the quickest way back to a running job. Only a return to the old spec
   * turns back.
   */
  private static boolean committedToCandidate(Draft draft) {
    CandidateDraft candidate = draft.candidate();
    // A rescale that is blocked has to be dropped as such, or the autoscaler would try it again.
    if (!draft.job().exists()
        || (candidate.isBlocked() && !candidate.hasPurpose(Purpose.RESCALE))) {
      return false;
    }
    boolean stopping =
        draft.job().state() == RunState.STOPPING || draft.job().endedAs(Outcome.STOPPED);
    boolean stillWanted =
        candidate.attempt().purpose() == Purpose.ROLLBACK
            ? draft.job().canRollBack()
            : candidate.attempt().purpose().relocates()
                || candidate.attempt().purpose() == Purpose.REVERT
                || draft.intent().spec() == null
                || requested(draft).isPresent();
    return stopping && stillWanted;
  }

  /**
   * The version that worked comes back before an unchecked change is tried. The change comes first
   * if that version keeps failing, or if the change arrived while the job was down and so may be
   * what mends it.
   */
  private static boolean repairComesFirst(Draft draft, Start repair) {
    if (repair.purpose() == Purpose.MOVE && Durability.refusal(draft).isPresent()) {
      return false;
    }
    RetryState failure = draft.failures().upgrade();
    if (failure != null) {
      return Retries.backingOff(draft, failure)
          || !Retries.keepsFailing(draft)
          || draft.candidate().isFor(repair);
    }
    if (repair.purpose().undoes()) {
      return draft.job().attempt().version().equals(draft.intent().spec());
    }
    return draft.job().hasEnded()
        && draft.job().end().generation() == draft.intent().generation()
        && !Retries.keepsFailing(draft);
  }

  /** What an earlier resource of this name has left comes first, unless the spec rules that out. */
  private static Origin originOfFirstJob(Draft draft) {
    Origin named = InitialSource.of(draft).origin();
    return draft.policy().restoring().resume() == Policy.Resume.NEVER
        ? named
        : new Origin(OriginKind.STORED, named.path(), named.allowNonRestoredState());
  }

  /**
   * The start that runs the same version again. It may drop unmatched state if the spec allows that
   * now, or did when the run started.
   */
  static Start restart(Draft draft, Run run, Purpose purpose) {
    // Nobody has asked for a move or a rescale, so it keeps even the state that an upgrade would
    // drop.
    boolean needsState =
        draft.policy().keepsState()
            || (purpose.relocates() && Durability.canTakeStateAlong(draft))
            || (purpose == Purpose.RECOVERY && stoppedWithSavepoint(draft));
    Origin origin =
        new Origin(
                needsState ? OriginKind.NEWEST : OriginKind.NEWEST_IF_READABLE,
                null,
                draft.policy().allowNonRestoredState() || run.launch().allowNonRestoredState())
            // Until it has a checkpoint, a job goes on from a snapshot that another query wrote.
            .forChangedQuery(
                run.progress().checkpointId() == null ? run.launch().changedQueryState() : null);
    return new Start(run.attempt().version(), purpose, origin);
  }

  /**
   * Even a stateless job recovers from the savepoint that Baton stopped it with, as after a move
   * that was dropped, until the spec is edited.
   */
  private static boolean stoppedWithSavepoint(Draft draft) {
    return draft.job().endedAs(Outcome.STOPPED)
        && draft.job().end().savepoint() != null
        && draft.job().end().generation() == draft.intent().generation();
  }

  /**
   * A revert in Git brings back nonces that have been used. Such a nonce never returns the job to a
   * snapshot, and restarts it only if that costs neither state nor repeated output.
   */
  private static Version withUsableNonces(Draft draft, Version spec) {
    Run run = draft.job().run();
    boolean harmless = Versions.restartIsHarmless(draft.policy(), run);
    Long restart = spec.restartNonce();
    Long redeploy = spec.savepointRedeployNonce();
    return Versions.inheritingNonces(
        new Version(
            spec.revision(),
            harmless || draft.job().handledRequests().isNewRestart(restart) ? restart : null,
            draft.job().handledRequests().isNewRedeploy(redeploy) ? redeploy : null),
        run.attempt().version());
  }
}
