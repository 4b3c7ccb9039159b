/** A stateful Flink job whose output shows whether an upgrade harmed it. */
@NullMarked
package dev.baton.examples.ledger;

import org.jspecify.annotations.NullMarked;
