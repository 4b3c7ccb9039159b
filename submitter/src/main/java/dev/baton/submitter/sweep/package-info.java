/** Deletes the state that nothing needs any more. */
@NullMarked
package dev.baton.submitter.sweep;

import org.jspecify.annotations.NullMarked;
