package dev.baton.operator.decide.candidate;

import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.observation.Lineage;
import java.util.Objects;

/** Builds the call that lets a submitter send its job to Flink. */
public final class Submission {
  private Submission() {}

  /** The call for the current run. It follows from status, so every repetition is the same. */
  public static Action release(Draft draft) {
    Run run = draft.job().run();
    Launch launch = run.launch();
    String path = launch.restoredFrom() == null ? null : launch.restoredFrom().path();
    // Flink must not claim a savepoint that someone asked for, unless the spec itself names it.
    boolean belongsToSomeone =
        path != null
            && SnapshotPaths.name(path).startsWith("savepoint-")
            && !SnapshotPaths.isInStopDirectory(path)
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
}
