/**
 * Chooses what a job should come to next, where a new job takes its state from, and what the old
 * job does meanwhile.
 */
@NullMarked
package dev.baton.operator.decide.goal;

import org.jspecify.annotations.NullMarked;
