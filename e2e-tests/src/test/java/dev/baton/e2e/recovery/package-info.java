/** Faults from which a job comes back by itself, with no high availability and no person. */
@NullMarked
package dev.baton.e2e.recovery;

import org.jspecify.annotations.NullMarked;
