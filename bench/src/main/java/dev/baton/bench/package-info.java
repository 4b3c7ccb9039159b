/** What the benchmarks share. dev/bench runs them. */
@NullMarked
package dev.baton.bench;

import org.jspecify.annotations.NullMarked;
