package dev.baton.submitter.search;

import dev.baton.submitter.storage.Snapshot;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a search found in storage. */
final class Finding {
  final @Nullable Snapshot snapshot;
  final boolean own;
  final @Nullable String archivedState;

  /** Snapshots of which any may be the job's newest state. */
  final List<String> candidates;

  /** State in the same directories that is known to be another job's. */
  final List<String> others;

  Finding(@Nullable Snapshot snapshot, boolean own, @Nullable String archivedState) {
    this(snapshot, own, archivedState, Collections.emptyList(), Collections.emptyList());
  }

  Finding(
      @Nullable Snapshot snapshot,
      boolean own,
      @Nullable String archivedState,
      List<String> candidates,
      List<String> others) {
    this.candidates = candidates;
    this.others = others;
    this.snapshot = snapshot;
    this.own = own;
    this.archivedState = archivedState;
  }
}
