/** Finds a job's newest snapshot in storage, and tells whether the new graph can restore it. */
@NullMarked
package dev.baton.submitter.search;

import org.jspecify.annotations.NullMarked;
