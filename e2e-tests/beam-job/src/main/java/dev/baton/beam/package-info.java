/** A pipeline for Apache Beam's Flink runner. */
@NullMarked
package dev.baton.beam;

import org.jspecify.annotations.NullMarked;
