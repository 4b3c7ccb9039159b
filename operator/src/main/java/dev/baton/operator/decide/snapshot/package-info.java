/** FlinkStateSnapshots, and the deletion of old state. */
@NullMarked
package dev.baton.operator.decide.snapshot;

import org.jspecify.annotations.NullMarked;
