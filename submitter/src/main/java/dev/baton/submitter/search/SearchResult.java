package dev.baton.submitter.search;

import dev.baton.submitter.storage.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** What a search found in storage. */
final class SearchResult {
  final @Nullable Snapshot snapshot;

  /** Whether the run wrote the snapshot itself. If not, it is the request's fallback. */
  final boolean own;

  /** The job's final state in Flink's archive, if it has one there. */
  final @Nullable String archivedState;

  /** Snapshots of earlier resources of this name, of which any may be the newest state. */
  final List<String> candidates = new ArrayList<>();

  /** State in the same directories that may be this job's, under another namespace or operator. */
  final List<String> possiblyOwn = new ArrayList<>();

  /** State in the same directories that is known to be another job's. */
  final List<String> ofOtherJobs = new ArrayList<>();

  /** What is known of the last resource of this name; null if there was none. */
  final @Nullable JsonNode predecessor;

  SearchResult(@Nullable Snapshot snapshot, boolean own, @Nullable String archivedState) {
    this(snapshot, own, archivedState, null);
  }

  SearchResult(
      @Nullable Snapshot snapshot,
      boolean own,
      @Nullable String archivedState,
      @Nullable JsonNode predecessor) {
    this.snapshot = snapshot;
    this.own = own;
    this.archivedState = archivedState;
    this.predecessor = predecessor;
  }
}
