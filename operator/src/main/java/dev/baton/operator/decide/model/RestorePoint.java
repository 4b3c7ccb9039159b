package dev.baton.operator.decide.model;

import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.observation.SubmitterState;
import org.jspecify.annotations.Nullable;

/**
 * The state that a candidate would start from.
 *
 * @param found null if it starts with no state
 * @param own whether the last run wrote it
 * @param partial whether some of it is dropped, as allowNonRestoredState lets it be
 * @param warning an event that says which state the job starts without; its message follows the
 *     job's name
 */
public record RestorePoint(
    SubmitterState.@Nullable Found found, boolean own, boolean partial, @Nullable Notice warning) {
  public static final RestorePoint EMPTY = new RestorePoint(null, false, false, null);

  /** A start that does without the last run's state, for the given reason. */
  public static RestorePoint dropping(SubmitterState.@Nullable Found found, String why) {
    return new RestorePoint(
        found,
        false,
        false,
        new Notice(true, "StateDropped", "starts without the state of the one before it: " + why));
  }

  public @Nullable StoredSnapshot snapshot() {
    return found == null ? null : new StoredSnapshot(found.path(), found.checkpointId());
  }
}
