/** Where a job runs, which of its clusters have pods, and when a job that has ended is fenced. */
@NullMarked
package dev.baton.operator.decide.hosting;

import org.jspecify.annotations.NullMarked;
