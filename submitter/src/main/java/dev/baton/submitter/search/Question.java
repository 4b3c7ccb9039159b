package dev.baton.submitter.search;

import dev.baton.submitter.storage.RunDirectories;
import org.jspecify.annotations.Nullable;

/** Asks for a run's newest snapshot, and names the one to take if it has none. */
public final class Question {
  final String id;
  final @Nullable RunDirectories run;
  final boolean recorded;
  final @Nullable String otherwise;

  public Question(
      String id, @Nullable RunDirectories run, boolean recorded, @Nullable String otherwise) {
    this.id = id;
    this.run = run;
    this.recorded = recorded;
    this.otherwise = otherwise;
  }
}
