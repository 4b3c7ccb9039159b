/** Who can reach a job, what a job can reach, and where its secrets show. */
@NullMarked
package dev.baton.e2e.access;

import org.jspecify.annotations.NullMarked;
