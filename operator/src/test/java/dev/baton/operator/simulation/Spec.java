package dev.baton.operator.simulation;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.spec.JobState;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.Promotion;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.spec.UpgradeStrategy;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/**
 * One generation of the spec. It is edited as a copy, and never once it is applied. What is null is
 * unset.
 */
final class Spec implements Cloneable {
  static final Duration CHECKPOINT_TIMEOUT = Duration.ofMinutes(2);

  long generation = 1;
  Program program;
  boolean malformed;
  UpgradeMode mode;
  boolean suspended;
  String initialSavepointPath;
  Boolean allowNonRestoredState;
  Long restartNonce;
  Long redeployNonce;
  RestartPolicy restartPolicy;
  LostNodePolicy lostNodePolicy;
  UpgradeStrategy strategy;
  Boolean rollback;
  Boolean savepointOnDeletion;
  Boolean resumeFromStorage;

  /** If set, the spec names this FlinkStateSnapshot in place of its path. */
  String initialSnapshotName;

  Long savepointNonce;
  boolean scheduled;
  Integer keptSnapshots;
  Duration keptFor;
  boolean claims;

  int taskManagers = 1;
  boolean takesOver;
  boolean manualPromotion;
  String promoted;

  /** The spec as the API server has it; null until it has been applied. */
  Object written;

  Spec next() {
    try {
      Spec next = (Spec) super.clone();
      next.generation++;
      next.malformed = false;
      next.written = null;
      return next;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  boolean valid() {
    return !malformed && (program.volume() != Program.Volume.NONE || !needsDirectories());
  }

  private boolean needsDirectories() {
    return (mode != null && !stateless())
        || Boolean.TRUE.equals(savepointOnDeletion)
        || Boolean.TRUE.equals(resumeFromStorage);
  }

  boolean stateless() {
    return mode == UpgradeMode.STATELESS;
  }

  boolean lenient() {
    return Boolean.TRUE.equals(allowNonRestoredState);
  }

  boolean rollsBack() {
    return rollback == null ? !claims : rollback;
  }

  boolean setsRetention() {
    return keptSnapshots != null || keptFor != null;
  }

  /** Whether a new resource is to pass over what an earlier one has left. */
  boolean startsAfresh() {
    return resumeFromStorage == null ? stateless() : !resumeFromStorage;
  }

  /** The Flink options that it sets, apart from those that follow from its program. */
  Map<String, String> options() {
    Map<String, Object> all = new TreeMap<>();
    all.put(OptionKeys.ROLLBACK, rollback);
    all.put(OptionKeys.SAVEPOINT_ON_DELETION, savepointOnDeletion);
    all.put(OptionKeys.CLAIM_MODE, claims ? "CLAIM" : null);
    all.put(OptionKeys.SAVEPOINT_SCHEDULE, scheduled ? "4 min" : null);
    all.put(OptionKeys.HISTORY_COUNT, keptSnapshots);
    all.put(OptionKeys.HISTORY_AGE, keptFor == null ? null : keptFor.toMinutes() + " min");
    return withoutUnset(all);
  }

  private Map<String, String> settings() {
    Map<String, Object> all = new TreeMap<>();
    all.put(PolicySettings.UPGRADE_MODE, mode);
    all.put(PolicySettings.STATE, suspended ? JobState.SUSPENDED : null);
    all.put(PolicySettings.INITIAL_PATH, initialSnapshotName == null ? initialSavepointPath : null);
    all.put(PolicySettings.INITIAL_NAME, initialSnapshotName);
    all.put(PolicySettings.ALLOW_NON_RESTORED_STATE, allowNonRestoredState);
    all.put(PolicySettings.RESTART_POLICY, restartPolicy);
    all.put(PolicySettings.LOST_NODE_POLICY, lostNodePolicy);
    all.put(PolicySettings.RESUME_FROM_STORAGE, resumeFromStorage);
    all.put(PolicySettings.STRATEGY, strategy);
    all.put(PolicySettings.SAVEPOINT_NONCE, savepointNonce);
    all.put(PolicySettings.TAKE_OVER, takesOver ? true : null);
    all.put(PolicySettings.PROMOTION, manualPromotion ? Promotion.MANUAL : null);
    all.put(PolicySettings.PROMOTED_REVISION, promoted);
    all.putAll(options());
    return withoutUnset(all);
  }

  private static Map<String, String> withoutUnset(Map<String, Object> all) {
    Map<String, String> written = new TreeMap<>();
    all.forEach(
        (name, value) -> {
          if (value != null) {
            written.put(name, value.toString());
          }
        });
    return written;
  }

  @Override
  public String toString() {
    return "generation %d: %s%s nonces=%s/%s %s"
        .formatted(
            generation,
            program,
            valid() ? "" : " INVALID",
            restartNonce,
            redeployNonce,
            settings().toString().replaceAll("spec\\.job\\.|kubernetes\\.operator\\.", ""));
  }
}
