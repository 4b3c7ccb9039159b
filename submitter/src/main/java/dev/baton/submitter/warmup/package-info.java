/** The throw-away job that takes the cold start out of the handover. */
@NullMarked
package dev.baton.submitter.warmup;

import org.jspecify.annotations.NullMarked;
