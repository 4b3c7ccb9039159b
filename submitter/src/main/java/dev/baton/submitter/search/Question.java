package dev.baton.submitter.search;

import dev.baton.submitter.storage.RunDirectories;
import org.jspecify.annotations.Nullable;

/** Asks for a run's newest snapshot, and names the one to take if it has none. */
public final class Question {
  final String id;
  final @Nullable RunDirectories run;
  final boolean recorded;
  final @Nullable String otherwise;

  final Scope scope;

  /** Where to look. */
  public enum Scope {
    /** At the given run. */
    RUN,
    /** At all that earlier resources have left in this job's directories. */
    PREDECESSORS,
    /** The same, for a warning: only a sample of a large directory, and not for long. */
    GLANCE
  }

  static Question about(RunDirectories run, @Nullable String otherwise) {
    return new Question("", Scope.RUN, run, false, otherwise);
  }

  public Question(
      String id,
      Scope scope,
      @Nullable RunDirectories run,
      boolean recorded,
      @Nullable String otherwise) {
    this.scope = scope;
    this.id = id;
    this.run = run;
    this.recorded = recorded;
    this.otherwise = otherwise;
  }
}
