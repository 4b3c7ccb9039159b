package dev.baton.submitter.search;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.check.NextSnapshot;
import dev.baton.submitter.storage.RunDirectories;
import java.util.Collections;
import java.util.List;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Asks for a run's newest snapshot, and names the one to take if it has none. */
public final class Question {
  final String id;
  final Scope scope;
  final @Nullable RunDirectories run;
  final boolean recorded;

  /** Where the run may have written savepoints while it ran on. */
  final List<String> savepointDirectories;

  final @Nullable String otherwise;

  /** Whether the savepoint that the run was stopped with may have been deleted since. */
  final boolean stopMayBeGone;

  /** What the run is going to be stopped with. */
  final NextSnapshot next;

  private final boolean neverAskedToStop;

  /** Where to look. */
  enum Scope {
    /** At the given run. */
    RUN,
    /** At all that earlier resources have left in this job's directories. */
    PREDECESSORS
  }

  private Question(JsonNode request) {
    JsonNode facts = request.path("run");
    run = request.hasNonNull("run") ? RunDirectories.parse(Json.text(facts, "jobId"), facts) : null;
    id = Json.text(request, "id");
    scope = Scope.valueOf(request.path("scope").asText("RUN"));
    otherwise = Json.optionalText(request, "otherwise");
    recorded = facts.path("recorded").asBoolean();
    savepointDirectories = Json.texts(facts, "savepointDirectories");
    next = NextSnapshot.valueOf(facts.path("nextSnapshot").asText("NONE"));
    neverAskedToStop = facts.path("neverAskedToStop").asBoolean();
    stopMayBeGone = false;
  }

  private Question(RunDirectories run, @Nullable String otherwise, boolean stopMayBeGone) {
    this.run = run;
    this.otherwise = otherwise;
    this.stopMayBeGone = stopMayBeGone;
    id = run.jobId();
    scope = Scope.RUN;
    recorded = false;
    String stops = run.stops();
    savepointDirectories =
        stops == null
            ? Collections.emptyList()
            : Collections.singletonList(new Path(stops).getParent().toString());
    next = NextSnapshot.NONE;
    neverAskedToStop = false;
  }

  /** Reads the operator's request. */
  public static Question parse(JsonNode request) {
    return new Question(request);
  }

  /**
   * A request about a run of an earlier resource, which is known only from its records. Its
   * savepoints are looked for in the parent of its stop directory, where they go by default.
   */
  static Question about(RunDirectories run, @Nullable String otherwise, boolean stopMayBeGone) {
    return new Question(run, otherwise, stopMayBeGone);
  }

  /** Whether the stop directory may hold the run's last snapshot, now or once it is stopped. */
  boolean stopsMatter() {
    return !neverAskedToStop || next.isSavepoint();
  }
}
