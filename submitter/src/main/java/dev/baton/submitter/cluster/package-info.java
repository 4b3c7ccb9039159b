/** Talks to the attempt's JobManager. */
@NullMarked
package dev.baton.submitter.cluster;

import org.jspecify.annotations.NullMarked;
