/** A job never runs twice at once, though its processes cannot be reached. */
@NullMarked
package dev.baton.e2e.fencing;

import org.jspecify.annotations.NullMarked;
