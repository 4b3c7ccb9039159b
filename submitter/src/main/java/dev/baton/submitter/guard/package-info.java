/** Runs inside the JobManager, and decides who may change what over REST, and what they may see. */
@NullMarked
package dev.baton.submitter.guard;

import org.jspecify.annotations.NullMarked;
