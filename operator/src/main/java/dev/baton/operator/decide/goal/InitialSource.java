package dev.baton.operator.decide.goal;

import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.operator.decide.draft.Draft;
import java.util.Optional;

/**
 * Who names the snapshot for a resource's first job. The rest of the decision treats the savepoint
 * of a job that is taken over from the Apache operator like any snapshot that a spec names.
 */
public sealed interface InitialSource {
  static InitialSource of(Draft draft) {
    return !draft.job().exists() && draft.policy().restoring().fromApache()
        ? new ApacheSavepoint(draft)
        : new Spec(draft);
  }

  Origin origin();

  /** Whether a start without a path has to wait for one, rather than go ahead with no state. */
  boolean requiresSnapshot();

  /** What to tell a user whose new pods cannot read that origin, if this source knows better. */
  Optional<String> adviceIfUnreadable(Origin origin);

  /** The snapshot is spec.job.initialSavepointPath or spec.job.initialSnapshotName, if any. */
  record Spec(Draft draft) implements InitialSource {
    @Override
    public Origin origin() {
      return InitialState.named(draft);
    }

    @Override
    public boolean requiresSnapshot() {
      return draft.policy().namesInitialState();
    }

    @Override
    public Optional<String> adviceIfUnreadable(Origin origin) {
      String field =
          draft.policy().restoring().snapshotName() == null
              ? "initialSavepointPath"
              : "initialSnapshotName";
      return origin.kind() == OriginKind.PATH
          ? Optional.of("Check spec.job." + field + ".")
          : Optional.empty();
    }
  }

  /** The Apache job's final savepoint replaces whatever the spec names, which may be years old. */
  record ApacheSavepoint(Draft draft) implements InitialSource {
    @Override
    public Origin origin() {
      String savepoint =
          draft.observed().constraints().apache() instanceof ApacheJob.Suspended suspended
              ? suspended.savepoint()
              : null;
      return new Origin(
          savepoint == null ? OriginKind.EMPTY : OriginKind.PATH,
          savepoint,
          draft.policy().allowNonRestoredState());
    }

    /** The step CheckApacheResource has already refused a missing savepoint that was needed. */
    @Override
    public boolean requiresSnapshot() {
      return false;
    }

    @Override
    public Optional<String> adviceIfUnreadable(Origin origin) {
      return Optional.of("Give them the volumes and credentials of the Apache operator's job.");
    }
  }
}
