/** Predicts whether Flink would restore a snapshot into a graph. */
@NullMarked
package dev.baton.submitter.check;

import org.jspecify.annotations.NullMarked;
