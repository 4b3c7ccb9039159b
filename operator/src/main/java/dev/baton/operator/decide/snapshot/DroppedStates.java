package dev.baton.operator.decide.snapshot;

import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.status.DroppedState;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Retention;
import dev.baton.api.status.Run;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.observation.SubmitterState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Remembers the checkpoints whose state a spec has dropped. That may have been a mistake, so they
 * stay until the spec sets a retention.
 */
public final class DroppedStates {
  /** This bounds the size of the status. */
  private static final int MOST_KEPT = 20;

  private DroppedStates() {}

  /** Records the run's checkpoints if its successor starts without some or all of their state. */
  public static void note(Draft draft, Run run, RestorePoint next) {
    StoredSnapshot source = run.launch().restoredFrom();
    SubmitterState.Found found = next.found();
    boolean carriedOn =
        next.own()
            || (found != null
                && source != null
                && found.path().equals(source.path())
                && !ProtectedState.hasCheckpoint(run)
                && draft.candidate().origin().kind() != OriginKind.PATH);
    if (Reruns.finished(run) || (carriedOn && !next.partial())) {
      return;
    }
    // A checkpoint may have been completed unseen. If none was, the run's source is its state.
    List<String> paths =
        Stream.concat(
                Stream.ofNullable(run.storage().checkpointDirectory()),
                Stream.ofNullable(source)
                    .map(StoredSnapshot::path)
                    .filter(
                        path ->
                            SnapshotPaths.isCheckpoint(path) && !ProtectedState.hasCheckpoint(run)))
            .toList();
    if (!paths.isEmpty()) {
      Retention retention =
          Objects.requireNonNullElse(draft.snapshots().retention(), Retention.NEW);
      List<DroppedState> all = new ArrayList<>(of(retention));
      all.add(new DroppedState(run.attempt().number(), paths, draft.now(), false));
      if (all.size() > MOST_KEPT) {
        all.remove(0);
        all.set(
            0, new DroppedState(all.get(0).attempt(), all.get(0).paths(), all.get(0).at(), true));
      }
      draft.snapshots().recordRetention(retention.recordGivenUp(all));
    }
  }

  /** The entries that are still within the count and the age that the spec's retention allows. */
  static List<DroppedState> kept(Draft draft, Retention retention) {
    List<DroppedState> all = of(retention);
    SnapshotPolicy.History history = draft.policy().snapshots().history();
    if (!history.cleanUp()) {
      return all;
    }
    return all.stream()
        .skip(history.maxCount().map(most -> Math.max(0, all.size() - Math.max(1, most))).orElse(0))
        .filter(each -> history.maxAge().filter(age -> draft.elapsed(each.at(), age)).isEmpty())
        .toList();
  }

  /** The attempt up to which nothing is deleted; 0 if there is none. */
  static int keptUpTo(Retention retention) {
    return retention.givenUp().stream()
        .filter(DroppedState::andEarlier)
        .mapToInt(DroppedState::attempt)
        .max()
        .orElse(0);
  }

  /** Baton 0.1.0 recorded one directory, in fields of its own. */
  private static List<DroppedState> of(Retention retention) {
    return retention.abandoned() == null || retention.abandonedAt() == null
        ? retention.givenUp()
        : Stream.concat(
                Stream.of(
                    new DroppedState(
                        0, List.of(retention.abandoned()), retention.abandonedAt(), false)),
                retention.givenUp().stream())
            .toList();
  }
}
