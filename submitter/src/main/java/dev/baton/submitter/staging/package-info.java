/**
 * Has the new TaskManagers fetch the running job's RocksDB files, so that the restore need not.
 *
 * <p>Each TaskManager stages only its own share if the tasks can be steered to it. They cannot
 * under the adaptive scheduler, with {@code taskmanager.load-balance.mode: TASKS}, or if only
 * main() sets the backend's option. Every TaskManager then stages everything. A recovery and a
 * rescale in place stage nothing.
 *
 * <p>No stop is both independent of the state's size and free of repeated records. Flink holds the
 * sources back only for a savepoint, which shares no file with a checkpoint, and a snapshot that is
 * taken beside the running job is behind when it completes.
 */
@NullMarked
package dev.baton.submitter.staging;

import org.jspecify.annotations.NullMarked;
