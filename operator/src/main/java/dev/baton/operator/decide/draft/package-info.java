/**
 * The decision while it is being made. Each part of the status has a class that keeps it private,
 * and changes it only through named transitions.
 */
@NullMarked
package dev.baton.operator.decide.draft;

import org.jspecify.annotations.NullMarked;
