package dev.baton.submitter.search;

import dev.baton.submitter.attempt.ChangedQueryState;
import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.check.NextSnapshot;
import dev.baton.submitter.storage.RunDirectories;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Asks for a run's newest snapshot. */
public final class SearchRequest {
  final String id;
  final Scope scope;
  final @Nullable RunDirectories run;

  /** Whether the run wrote an attempt record, so that its directories must exist. */
  final boolean recorded;

  /** Where the run may have written savepoints on request, without stopping. */
  final List<String> savepointDirectories;

  /** The snapshot to take if the run has written none. */
  final @Nullable String fallbackPath;

  /** Whether the savepoint that the run was stopped with may have been deleted since. */
  final boolean stopMayBeGone;

  /** What the run is going to be stopped with. */
  final NextSnapshot next;

  /** Whether to compare serializers and queries too, which takes too long for the downtime. */
  final boolean thorough;

  final ChangedQueryState changedQueryState;

  /** Whether no release can follow from the answer, so that the attempt needs no record yet. */
  final boolean rehearsal;

  /** The time that the stateful operators get to open; null if they are not to be opened. */
  final @Nullable Duration openWithin;

  private final boolean neverAskedToStop;

  /** Where to look. */
  enum Scope {
    /** In the given run's directories. */
    RUN,
    /** In everything that earlier resources have left in this job's directories. */
    PREDECESSORS
  }

  private SearchRequest(JsonNode request) {
    JsonNode facts = request.path("run");
    run = request.hasNonNull("run") ? RunDirectories.parse(Json.text(facts, "jobId"), facts) : null;
    id = Json.text(request, "id");
    scope = Scope.valueOf(request.path("scope").asText("RUN"));
    fallbackPath = Json.optionalText(request, "otherwise");
    recorded = facts.path("recorded").asBoolean();
    savepointDirectories = Json.texts(facts, "savepointDirectories");
    next = NextSnapshot.valueOf(facts.path("nextSnapshot").asText("NONE"));
    neverAskedToStop = facts.path("neverAskedToStop").asBoolean();
    stopMayBeGone = false;
    thorough = request.path("thorough").asBoolean();
    changedQueryState = ChangedQueryState.in(request);
    rehearsal = request.path("rehearsal").asBoolean();
    openWithin =
        request.hasNonNull("openWithinMillis")
            ? Duration.ofMillis(request.get("openWithinMillis").asLong())
            : null;
    if (openWithin != null && !(thorough && rehearsal && openWithin.toMillis() > 0)) {
      throw new IllegalArgumentException(
          "'openWithinMillis' must be positive, and needs 'thorough' and 'rehearsal'");
    }
  }

  private SearchRequest(RunDirectories run, @Nullable String fallbackPath, boolean stopMayBeGone) {
    this.run = run;
    this.fallbackPath = fallbackPath;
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
    thorough = false;
    changedQueryState = ChangedQueryState.REFUSE;
    rehearsal = false;
    openWithin = null;
  }

  /** Reads the operator's request. */
  public static SearchRequest parse(JsonNode request) {
    return new SearchRequest(request);
  }

  /**
   * A request about a run of an earlier resource, which is known only from its records. Its
   * savepoints are looked for in the parent of its stop directory, where they go by default.
   */
  static SearchRequest forRecordedRun(
      RunDirectories run, @Nullable String fallbackPath, boolean stopMayBeGone) {
    return new SearchRequest(run, fallbackPath, stopMayBeGone);
  }

  /** Whether the stop directory may hold the run's last snapshot, now or once it is stopped. */
  boolean stopsMatter() {
    return !neverAskedToStop || next.isSavepoint();
  }
}
