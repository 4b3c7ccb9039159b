package dev.baton.operator.frozen;

import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.status.DroppedState;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Retention;
import dev.baton.api.status.Run;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.observation.SubmitterState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Remembers the checkpoints whose state a spec has dropped. That may have been a mistake, so they
 * stay until the spec sets a retention.
 */
final class GivenUpState {
  /** Bounds the status. */
  private static final int MOST_LISTED = 20;

  private GivenUpState() {}

  /** As the run's successor is released with that state. */
  static void note(Pass pass, Run run, StateSearch.Located next) {
    StoredSnapshot source = run.launch().restoredFrom();
    SubmitterState.Found found = next.found();
    boolean carriedOn =
        next.own()
            || (found != null
                && source != null
                && found.path().equals(source.path())
                && !Needs.hasCheckpoint(run)
                && pass.candidate != null
                && pass.candidate.origin().kind() != OriginKind.PATH);
    if (Reruns.finished(run) || (carriedOn && !next.partial())) {
      return;
    }
    // A checkpoint may have been completed unseen. If none was, the run's source is its state.
    List<String> paths =
        Stream.concat(
                Stream.ofNullable(run.storage().checkpointDirectory()),
                Stream.ofNullable(source)
                    .map(StoredSnapshot::path)
                    .filter(path -> path.contains("/chk-") && !Needs.hasCheckpoint(run)))
            .toList();
    if (!paths.isEmpty()) {
      Retention retention = Objects.requireNonNullElse(pass.retention, Retention.NEW);
      List<DroppedState> all = new ArrayList<>(of(retention));
      all.add(new DroppedState(run.attempt().number(), paths, pass.now, false));
      if (all.size() > MOST_LISTED) {
        all.remove(0);
        all.set(
            0, new DroppedState(all.get(0).attempt(), all.get(0).paths(), all.get(0).at(), true));
      }
      pass.retention = retention.recordGivenUp(all);
    }
  }

  /** Without those that the spec's retention has no more room or time for. */
  static List<DroppedState> kept(Pass pass, Retention retention) {
    List<DroppedState> all = of(retention);
    SnapshotPolicy.History history = pass.policy.snapshots().history();
    if (!history.cleanUp()) {
      return all;
    }
    return all.stream()
        .skip(history.maxCount().map(most -> Math.max(0, all.size() - Math.max(1, most))).orElse(0))
        .filter(each -> history.maxAge().filter(age -> pass.elapsed(each.at(), age)).isEmpty())
        .toList();
  }

  /** The attempt up to which nothing is swept; 0 if there is none. */
  static int sparedUpTo(Retention retention) {
    return retention.givenUp().stream()
        .filter(DroppedState::andEarlier)
        .mapToInt(DroppedState::attempt)
        .max()
        .orElse(0);
  }

  /** Release 0.1.0 recorded one directory, in fields of its own. */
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
