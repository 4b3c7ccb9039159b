/** Finds the state that a candidate starts from, and judges whether it may. */
@NullMarked
package dev.baton.operator.decide.restore;

import org.jspecify.annotations.NullMarked;
