/**
 * What runs in the TaskManagers, as part of a job: it fetches files ahead, restores RocksDB from
 * them, defers compactions for a successor's sake, and keeps a task's files for an undo.
 */
@NullMarked
package dev.baton.submitter.restore;

import org.jspecify.annotations.NullMarked;
