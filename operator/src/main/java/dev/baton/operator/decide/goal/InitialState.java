package dev.baton.operator.decide.goal;

import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.observation.SnapshotView;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state that the spec names, from which a first run or a redeploy starts. */
public final class InitialState {
  private InitialState() {}

  static Origin named(Draft draft) {
    return new Origin(
        draft.policy().namesInitialState() ? OriginKind.PATH : OriginKind.EMPTY,
        path(draft),
        draft.policy().allowNonRestoredState());
  }

  /** The names under which {@link HandledStartRequests} records the initial snapshot as used. */
  public static List<String> names(Draft draft, Origin origin) {
    String path = origin.path() != null ? origin.path() : path(draft);
    return Stream.concat(
            Stream.ofNullable(path).map(SnapshotPaths::identity),
            Stream.ofNullable(draft.policy().restoring().snapshotName()))
        .toList();
  }

  public static @Nullable String path(Draft draft) {
    if (draft.policy().restoring().snapshotName() == null) {
      return draft.policy().initialSavepointPath();
    }
    SnapshotView snapshot = draft.snapshotsView().initial();
    return snapshot == null || snapshot.deleted() ? null : snapshot.path();
  }

  /** Whether the start cannot do without a FlinkStateSnapshot that has no path yet. */
  public static boolean unresolved(Start goal) {
    return goal.origin().kind() == OriginKind.PATH && goal.origin().path() == null;
  }

  /** A snapshot that is being taken is waited for. Any other that has no path needs a person. */
  public static Report unavailable(Draft draft) {
    Report report = Report.of(Reason.SNAPSHOT_UNAVAILABLE, whyUnresolved(draft));
    SnapshotView snapshot = draft.snapshotsView().initial();
    return snapshot != null && snapshot.pending() && !snapshot.deleted()
        ? report
        : report.stalling();
  }

  private static String whyUnresolved(Draft draft) {
    SnapshotView snapshot = draft.snapshotsView().initial();
    String named =
        "spec.job.initialSnapshotName names the FlinkStateSnapshot "
            + draft.policy().restoring().snapshotName();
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
