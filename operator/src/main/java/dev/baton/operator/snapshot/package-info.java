/**
 * Keeps FlinkStateSnapshots in order. What is taken and what is deleted, the job's decision says.
 */
@NullMarked
package dev.baton.operator.snapshot;

import org.jspecify.annotations.NullMarked;
