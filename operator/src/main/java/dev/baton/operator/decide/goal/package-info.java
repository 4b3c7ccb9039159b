/** Chooses what a job should come to next, and where a new job takes its state from. */
@NullMarked
package dev.baton.operator.decide.goal;

import org.jspecify.annotations.NullMarked;
