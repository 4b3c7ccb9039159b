/** The values that every part of the decision shares: its states, its draft, and its results. */
@NullMarked
package dev.baton.operator.decide.model;

import org.jspecify.annotations.NullMarked;
