/** The five ways in which other operators lose state, run a job twice or get stuck. */
@NullMarked
package dev.baton.e2e.failures;

import org.jspecify.annotations.NullMarked;
