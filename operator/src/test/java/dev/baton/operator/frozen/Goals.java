package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.SessionRole;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses between the change that the spec asks for and the repair that the job needs. */
final class Goals {
  private Goals() {}

  static Goal choose(Pass pass) {
    if (pass.intent.spec() == null ? pass.suspended : pass.policy.suspended()) {
      return new Goal.Suspend();
    }
    Goal.Start change = change(pass);
    Goal.Start repair = repair(pass);
    if (pass.seen.sessionRole() instanceof SessionRole.SessionJob hosts
        && hosts.serving() == null) {
      boolean over =
          pass.current != null && pass.live() == null && change == null && repair == null;
      return over ? new Goal.Keep() : new Goal.Vacate(hosts.absence());
    }
    Candidate candidate = pass.candidate;
    if (candidate != null && candidate.checkedAt() != null) {
      if (change != null && change.servedBy(candidate)) {
        return change;
      }
      if (committed(pass, candidate)) {
        return Goal.Start.of(candidate);
      }
    }
    if (change != null && repair != null) {
      return repairComesFirst(pass, repair) ? repair : change;
    }
    return change != null ? change : repair != null ? repair : new Goal.Keep();
  }

  /** The attempt that the spec asks for, unless that is in place or has failed for good. */
  static Goal.@Nullable Start change(Pass pass) {
    boolean givenUp = pass.upgradeFailure != null && pass.upgradeFailure.retryAt() == null;
    Goal.Start asked = givenUp ? null : asked(pass);
    return asked == null || InitialState.unresolved(pass, asked) ? null : asked;
  }

  static Goal.@Nullable Start asked(Pass pass) {
    Version spec = pass.intent.spec();
    Run run = pass.current;
    if (spec == null) {
      return null;
    }
    if (run == null) {
      return new Goal.Start(spec, Purpose.START, InitialState.ofFirstRun(pass));
    }
    Version running = run.attempt().version();
    Version version = withUsableNonces(pass, spec, run);
    boolean finished = Reruns.finished(run);
    if (finished
        ? !Reruns.askedBy(pass, run, version)
        : version.equals(running) && !pass.suspended) {
      return null;
    }
    if (!Objects.equals(version.savepointRedeployNonce(), running.savepointRedeployNonce())) {
      return new Goal.Start(version, Purpose.REDEPLOY, InitialState.named(pass));
    }
    boolean empty = finished || !pass.policy.keepsState();
    boolean lenient =
        pass.policy.allowNonRestoredState()
            || (version.equals(running) && run.launch().allowNonRestoredState());
    return new Goal.Start(
        version,
        pass.suspended ? Purpose.RESUME : Purpose.UPGRADE,
        new Origin(empty ? OriginKind.EMPTY : OriginKind.NEWEST, null, lenient));
  }

  /**
   * The attempt that would bring a failing or dead job back as it was, or keep it with its session.
   */
  static Goal.@Nullable Start repair(Pass pass) {
    Run run = pass.current;
    if (run == null || pass.suspended) {
      return null;
    }
    Fallback fallback = pass.fallback;
    if (fallback != null
        && trialFailed(pass, run, fallback)
        && renderable(pass, fallback.run())
        && !wayBackBlocked(pass, run)) {
      return again(pass, fallback.run(), Purpose.ROLLBACK);
    }
    End end = run.end();
    if (!renderable(pass, run)) {
      return null;
    }
    if (end == null) {
      return Berths.dueToMove(pass, run) ? again(pass, run, Purpose.MOVE) : null;
    }
    return staysDown(pass, run, end) || Durability.refusal(pass, run) != null
        ? null
        : again(pass, run, Purpose.RECOVERY);
  }

  static boolean staysDown(Pass pass, Run run, End end) {
    return end.outcome() == Outcome.FINISHED
        || (end.outcome() == Outcome.LOST && !pass.policy.health().recoverJobManager())
        || (end.outcome() == Outcome.FAILED && !Reruns.afterFailure(pass, run));
  }

  /** The time that a run has to complete its first checkpoint. */
  static Duration timeToProve(Pass pass, Run run) {
    return Patience.longer(pass.policy.readinessTimeout(), run.launch().checkpointTimeout());
  }

  static boolean keepsFailing(Pass pass) {
    return pass.recoveryFailure != null && pass.recoveryFailure.count() >= 2;
  }

  private static boolean trialFailed(Pass pass, Run run, Fallback fallback) {
    return (run.end() != null && run.end().outcome() == Outcome.FAILED)
        || pass.elapsed(fallback.since(), timeToProve(pass, run));
  }

  /**
   * The old version's pods may be unable to read the new one's storage. The run on trial is then
   * better started again than left down.
   */
  private static boolean wayBackBlocked(Pass pass, Run run) {
    End end = run.end();
    return end != null
        && end.outcome() != Outcome.STOPPED
        && !staysDown(pass, run, end)
        && pass.recoveryFailure != null
        && Reason.of(pass.recoveryFailure.reason()) == Reason.STORAGE_UNREACHABLE;
  }

  /** Once the old job is being stopped for a candidate, only a revert turns back. */
  private static boolean committed(Pass pass, Candidate candidate) {
    Run run = pass.current;
    if (run == null || candidate.obstacle() != null) {
      return false;
    }
    boolean stopping = run.end() == null ? run.stopping() : run.end().outcome() == Outcome.STOPPED;
    boolean stillWanted =
        candidate.attempt().purpose() == Purpose.ROLLBACK
            ? pass.fallback != null
            : candidate.attempt().purpose() == Purpose.MOVE
                || pass.intent.spec() == null
                || asked(pass) != null;
    return stopping && stillWanted;
  }

  /**
   * What worked comes back before an unchecked change is tried, unless it is what keeps failing, or
   * the change arrived while the job was down and so may be the cure.
   */
  private static boolean repairComesFirst(Pass pass, Goal.Start repair) {
    if (repair.purpose() == Purpose.MOVE
        && Durability.refusal(pass, Objects.requireNonNull(pass.current)) != null) {
      return false;
    }
    RetryState failure = pass.upgradeFailure;
    if (failure != null) {
      boolean backingOff = failure.retryAt() != null && !pass.reached(failure.retryAt());
      return backingOff || !keepsFailing(pass) || repair.servedBy(pass.candidate);
    }
    End end = pass.current == null ? null : pass.current.end();
    if (repair.purpose() == Purpose.ROLLBACK) {
      Version failing = Objects.requireNonNull(pass.current).attempt().version();
      return failing.equals(pass.intent.spec());
    }
    return end != null && end.generation() == pass.intent.generation() && !keepsFailing(pass);
  }

  private static Goal.Start again(Pass pass, Run run, Purpose purpose) {

    boolean lenient = pass.policy.allowNonRestoredState() || run.launch().allowNonRestoredState();
    return new Goal.Start(
        run.attempt().version(),
        purpose,
        new Origin(
            pass.policy.keepsState() ? OriginKind.NEWEST : OriginKind.NEWEST_IF_READABLE,
            null,
            lenient));
  }

  private static boolean renderable(Pass pass, Run run) {
    return pass.seen.revisions().containsKey(run.attempt().version().revision());
  }

  /**
   * A nonce that has been acted on comes back with every revert in Git. It then rewinds nothing,
   * and restarts the job only if that costs neither state nor repeated output.
   */
  private static Version withUsableNonces(Pass pass, Version spec, Run run) {
    boolean harmless =
        pass.policy.keepsState()
            && !Reruns.finished(run)
            && (run.launch().checkpointing() == Checkpointing.PERIODIC
                || (run.launch().checkpointing() == Checkpointing.ON_REQUEST
                    && run.storage().recorded()));
    Long restart = spec.restartNonce();
    Long redeploy = spec.savepointRedeployNonce();
    return inheritingNonces(
        new Version(
            spec.revision(),
            harmless || pass.actedOn.isNewRestart(restart) ? restart : null,
            pass.actedOn.isNewRedeploy(redeploy) ? redeploy : null),
        run.attempt().version());
  }

  /** Removing a nonce from the spec triggers nothing. */
  static Version inheritingNonces(Version spec, Version running) {
    return new Version(
        spec.revision(),
        spec.restartNonce() != null ? spec.restartNonce() : running.restartNonce(),
        spec.savepointRedeployNonce() != null
            ? spec.savepointRedeployNonce()
            : running.savepointRedeployNonce());
  }
}
