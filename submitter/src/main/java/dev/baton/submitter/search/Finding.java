package dev.baton.submitter.search;

import dev.baton.submitter.storage.Snapshot;
import org.jspecify.annotations.Nullable;

/** What a search found in storage. */
final class Finding {
  final @Nullable Snapshot snapshot;
  final boolean own;
  final @Nullable String archivedState;

  Finding(@Nullable Snapshot snapshot, boolean own, @Nullable String archivedState) {
    this.snapshot = snapshot;
    this.own = own;
    this.archivedState = archivedState;
  }
}
