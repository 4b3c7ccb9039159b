/** Brings status up to date with what was observed, before a goal is chosen. */
@NullMarked
package dev.baton.operator.decide.track;

import org.jspecify.annotations.NullMarked;
