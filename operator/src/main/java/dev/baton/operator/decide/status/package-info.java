/** Writes the status that users read, and completes the decision. */
@NullMarked
package dev.baton.operator.decide.status;

import org.jspecify.annotations.NullMarked;
