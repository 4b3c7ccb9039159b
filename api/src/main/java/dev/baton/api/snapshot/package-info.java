/** The spec and status of a FlinkStateSnapshot. */
@NullMarked
package dev.baton.api.snapshot;

import org.jspecify.annotations.NullMarked;
