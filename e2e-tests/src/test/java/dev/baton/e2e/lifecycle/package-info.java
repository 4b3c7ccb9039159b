/** Rollback, upgrade strategies, suspension, the end of a job, and deletion. */
@NullMarked
package dev.baton.e2e.lifecycle;

import org.jspecify.annotations.NullMarked;
