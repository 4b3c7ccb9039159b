/** The submitter's process: it runs main() in the user's image and submits the job when told to. */
@NullMarked
package dev.baton.submitter;

import org.jspecify.annotations.NullMarked;
