package dev.baton.submitter.search;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.check.NextSnapshot;
import dev.baton.submitter.storage.RunDirectories;
import java.util.List;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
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

  private Question(JsonNode request, @Nullable RunDirectories run, boolean stopMayBeGone) {
    JsonNode facts = request.path("run");
    this.run = run;
    this.stopMayBeGone = stopMayBeGone;
    id = Json.text(request, "id");
    scope = Scope.valueOf(request.path("scope").asText("RUN"));
    otherwise = Json.optionalText(request, "otherwise");
    recorded = facts.path("recorded").asBoolean();
    savepointDirectories = Json.texts(facts, "savepointDirectories");
    next = NextSnapshot.valueOf(facts.path("nextSnapshot").asText("NONE"));
    neverAskedToStop = facts.path("neverAskedToStop").asBoolean();
  }

  /** The operator's question. */
  public static Question parse(JsonNode request) {
    JsonNode run = request.path("run");
    return new Question(
        request,
        request.hasNonNull("run")
            ? new RunDirectories(
                Json.text(run, "jobId"),
                Json.optionalText(run, "checkpointDirectory"),
                Json.optionalText(run, "stopDirectory"),
                Json.optionalText(run, "archiveDirectory"))
            : null,
        false);
  }

  /**
   * About a run that only its records tell of. A savepoint goes beside its stops unless it is told
   * otherwise.
   */
  static Question about(RunDirectories run, @Nullable String otherwise, boolean stopMayBeGone) {
    ObjectNode request = Json.object().put("id", run.jobId()).put("otherwise", otherwise);
    String stops = run.stops();
    if (stops != null) {
      request
          .putObject("run")
          .putArray("savepointDirectories")
          .add(new Path(stops).getParent().toString());
    }
    return new Question(request, run, stopMayBeGone);
  }

  /** Whether the stop directory may hold the run's last snapshot, now or once it is stopped. */
  boolean stopsMatter() {
    return !neverAskedToStop || next.isSavepoint();
  }
}
