/**
 * The decision: a pure function from intent, status, observation and time to the next status and
 * actions. Start reading at {@link dev.baton.operator.decide.Decider}.
 */
@NullMarked
package dev.baton.operator.decide;

import org.jspecify.annotations.NullMarked;
