/** The steps of the life cycle, one class each. Their order is in the table, not here. */
@NullMarked
package dev.baton.operator.decide.step;

import org.jspecify.annotations.NullMarked;
