/** The values that every part of the decision shares: goals, states and results. */
@NullMarked
package dev.baton.operator.decide.model;

import org.jspecify.annotations.NullMarked;
