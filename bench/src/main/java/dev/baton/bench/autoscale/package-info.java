/** Measures how an operator's autoscaler follows a load, by the job's output. */
@NullMarked
package dev.baton.bench.autoscale;

import org.jspecify.annotations.NullMarked;
