package dev.baton.operator.decide;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.operator.observation.SnapshotView;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state that the spec names: for a first run, and for going back. */
final class InitialState {
  private InitialState() {}

  static Origin ofFirstRun(Pass pass) {
    Origin named = pass.policy.restoring().fromApache() ? Migration.origin(pass) : named(pass);
    return pass.policy.restoring().resume() == Policy.Resume.NEVER
        ? named
        : new Origin(OriginKind.STORED, named.path(), named.allowNonRestoredState());
  }

  /** What {@link ActedOn} knows the snapshot by that a first run would start from. */
  static List<String> names(Pass pass, Origin origin) {
    String path = origin.path() != null ? origin.path() : path(pass);
    return Stream.concat(
            Stream.ofNullable(path).map(Needs::ending),
            Stream.ofNullable(pass.policy.restoring().snapshotName()))
        .toList();
  }

  static Origin named(Pass pass) {
    return new Origin(
        pass.policy.namesInitialState() ? OriginKind.PATH : OriginKind.EMPTY,
        path(pass),
        pass.policy.allowNonRestoredState());
  }

  static @Nullable String path(Pass pass) {
    if (pass.policy.restoring().snapshotName() == null) {
      return pass.policy.initialSavepointPath();
    }
    SnapshotView snapshot = pass.snapshotsView().initial();
    return snapshot == null || snapshot.deleted() ? null : snapshot.path();
  }

  /**
   * Whether the goal needs a FlinkStateSnapshot that has no path. Stored state may do without it.
   */
  static boolean unresolved(Pass pass, Goal.Start goal) {
    return goal.origin().kind() == OriginKind.PATH && goal.origin().path() == null;
  }

  static @Nullable Report unavailable(Pass pass, Phase phase) {
    if (pass.policy.restoring().snapshotName() == null
        || pass.policy.suspended()
        || pass.session != null) {
      return null;
    }
    Goal.Start asked = Goals.asked(pass);
    if (asked == null || !unresolved(pass, asked)) {
      return null;
    }
    return awaited(pass, phase);
  }

  /** A snapshot that is being taken is waited for. Any other needs a person. */
  static Report awaited(Pass pass, Phase phase) {
    Report report = Report.of(phase, Reason.SNAPSHOT_UNAVAILABLE, whyUnresolved(pass));
    SnapshotView snapshot = pass.snapshotsView().initial();
    return snapshot != null && snapshot.pending() && !snapshot.deleted()
        ? report
        : report.stalling();
  }

  private static String whyUnresolved(Pass pass) {
    SnapshotView snapshot = pass.snapshotsView().initial();
    String named =
        "spec.job.initialSnapshotName names the FlinkStateSnapshot "
            + pass.policy.restoring().snapshotName();
    if (snapshot == null || snapshot.deleted()) {
      return named
          + (snapshot == null ? ", which does not exist." : ", which is being deleted.")
          + " Name one that kubectl get batonsnp shows as COMPLETED.";
    }
    return named
        + (snapshot.pending()
            ? ", which is not complete yet."
            : ", which is " + snapshot.status().state() + ". Name one that is COMPLETED.");
  }
}
