/** A small job that warms up a new cluster's JVMs before the old job is stopped. */
@NullMarked
package dev.baton.submitter.warmup;

import org.jspecify.annotations.NullMarked;
