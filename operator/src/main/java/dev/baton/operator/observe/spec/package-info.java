/** Reads the spec, and the revisions that earlier specs have left on record. */
@NullMarked
package dev.baton.operator.observe.spec;

import org.jspecify.annotations.NullMarked;
