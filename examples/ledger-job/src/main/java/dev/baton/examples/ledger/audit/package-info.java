/** Reads the ledger job's output from outside. Needs no Flink. */
@NullMarked
package dev.baton.examples.ledger.audit;

import org.jspecify.annotations.NullMarked;
