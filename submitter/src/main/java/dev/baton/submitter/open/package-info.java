/**
 * Initializes and opens a job's stateful operators in this process, against the headers of the
 * stored state. This runs the user's code, so it happens only on request.
 */
@NullMarked
package dev.baton.submitter.open;

import org.jspecify.annotations.NullMarked;
