/** What one reconciliation knows about the world, as immutable values that name no client. */
@NullMarked
package dev.baton.operator.observation;

import org.jspecify.annotations.NullMarked;
