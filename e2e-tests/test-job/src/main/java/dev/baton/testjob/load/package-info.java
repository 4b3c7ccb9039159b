/** A job whose load follows the wall clock, for the tests and the benchmark of the autoscaler. */
@NullMarked
package dev.baton.testjob.load;

import org.jspecify.annotations.NullMarked;
