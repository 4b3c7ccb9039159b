/** Writes to FlinkStateSnapshots. The job's decision says which snapshots are taken and deleted. */
@NullMarked
package dev.baton.operator.snapshot;

import org.jspecify.annotations.NullMarked;
