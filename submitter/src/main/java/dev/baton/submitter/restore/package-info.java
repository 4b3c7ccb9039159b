/**
 * What runs in the TaskManagers, as part of a job: it fetches files ahead, restores RocksDB from
 * them, defers compactions for a successor's sake, and keeps a task's files for an undo.
 *
 * <p>A job of any size gets this wrapper, in a jar of Baton's, if it is a streaming job with a
 * cluster of its own on Flink 1.20, 2.2 or 2.3. An option must choose RocksDB, without the
 * changelog and with at most one {@code localdir}. A job that starts with an {@code
 * upgrade.stagingTimeout} of 0 gets none.
 *
 * <p>ForSt is not staged. It copies its state at a restore, unless the claim mode is {@code CLAIM}.
 */
@NullMarked
package dev.baton.submitter.restore;

import org.jspecify.annotations.NullMarked;
