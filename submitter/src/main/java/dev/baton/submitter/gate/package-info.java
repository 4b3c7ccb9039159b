/** Holds the graph until its release, then submits it exactly once. */
@NullMarked
package dev.baton.submitter.gate;

import org.jspecify.annotations.NullMarked;
