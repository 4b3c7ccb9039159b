/** The autoscaler, as a pure function from a job's samples and limits to its next size. */
@NullMarked
package dev.baton.operator.autoscale;

import org.jspecify.annotations.NullMarked;
