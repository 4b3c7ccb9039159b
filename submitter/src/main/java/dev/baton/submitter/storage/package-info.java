/** Reads snapshots and job archives, and keeps Baton's records beside them. */
@NullMarked
package dev.baton.submitter.storage;

import org.jspecify.annotations.NullMarked;
