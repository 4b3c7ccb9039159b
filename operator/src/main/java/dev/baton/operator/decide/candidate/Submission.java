package dev.baton.operator.decide.candidate;

import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.observation.Lineage;
import dev.baton.operator.observation.SnapshotView;
import java.util.Objects;

/** Builds the call that lets a submitter send its job to Flink. */
public final class Submission {
  private Submission() {}

  /** The call for the current run. It can be repeated, since a submitter acts only on the first. */
  public static Action release(Draft draft) {
    Run run = draft.job().run();
    Launch launch = run.launch();
    String path = launch.restoredFrom() == null ? null : launch.restoredFrom().path();
    // Flink must not claim a savepoint that someone asked for, unless the spec itself names it.
    boolean belongsToSomeone =
        path != null
            && SnapshotPaths.name(path).startsWith("savepoint-")
            && (!SnapshotPaths.isInStopDirectory(path) || answersARequest(draft, path))
            && !path.equals(InitialState.path(draft));
    return new Action.Release(
        run.attempt().number(),
        launch.submitterPod(),
        path,
        launch.allowNonRestoredState(),
        Objects.requireNonNullElse(launch.changedQueryState(), ChangedQueryState.REFUSE),
        belongsToSomeone,
        new Lineage(Reruns.programOfRun(draft), draft.job().handledRequests()));
  }

  /** A suspended job answers with the savepoint of its stop, and a user can label that MANUAL. */
  private static boolean answersARequest(Draft draft, String path) {
    return draft.snapshotsView().snapshots().stream()
        .filter(snapshot -> snapshot.occasion() == SnapshotTriggerType.MANUAL)
        .map(SnapshotView::path)
        .anyMatch(named -> named != null && SnapshotPaths.same(named, path));
  }
}
