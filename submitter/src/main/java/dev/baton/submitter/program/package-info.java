/** Runs the user's main() as Flink's application mode would. */
@NullMarked
package dev.baton.submitter.program;

import org.jspecify.annotations.NullMarked;
