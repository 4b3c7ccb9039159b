package dev.baton.submitter.search;

import dev.baton.submitter.storage.RunDirectories;
import java.util.Collections;
import java.util.List;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Asks for a run's newest snapshot, and names the one to take if it has none. */
public final class Question {
  final String id;
  final @Nullable RunDirectories run;
  final boolean recorded;

  /** Where the run may have written savepoints while it ran on. */
  final List<String> savepointDirectories;

  final @Nullable String otherwise;

  final Scope scope;

  /** Whether the savepoint that the run was stopped with may have been deleted since. */
  final boolean stopMayBeGone;

  /** Where to look. */
  public enum Scope {
    /** At the given run. */
    RUN,
    /** At all that earlier resources have left in this job's directories. */
    PREDECESSORS
  }

  /**
   * About a run that only its records tell of. A savepoint goes beside its stops unless it is told
   * otherwise.
   */
  static Question about(RunDirectories run, @Nullable String otherwise, boolean stopMayBeGone) {
    String stops = run.stops();
    return new Question(
        "",
        Scope.RUN,
        run,
        false,
        stops == null
            ? Collections.emptyList()
            : Collections.singletonList(new Path(stops).getParent().toString()),
        otherwise,
        stopMayBeGone);
  }

  public Question(
      String id,
      Scope scope,
      @Nullable RunDirectories run,
      boolean recorded,
      List<String> savepointDirectories,
      @Nullable String otherwise) {
    this(id, scope, run, recorded, savepointDirectories, otherwise, false);
  }

  private Question(
      String id,
      Scope scope,
      @Nullable RunDirectories run,
      boolean recorded,
      List<String> savepointDirectories,
      @Nullable String otherwise,
      boolean stopMayBeGone) {
    this.stopMayBeGone = stopMayBeGone;
    this.savepointDirectories = savepointDirectories;
    this.scope = scope;
    this.id = id;
    this.run = run;
    this.recorded = recorded;
    this.otherwise = otherwise;
  }
}
