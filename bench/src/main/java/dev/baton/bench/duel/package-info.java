/** Measures operators against each other on real Flink, by the output of a job. */
@NullMarked
package dev.baton.bench.duel;

import org.jspecify.annotations.NullMarked;
