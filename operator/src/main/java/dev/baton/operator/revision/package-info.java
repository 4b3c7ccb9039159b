/** Versions of a spec: what tells one from another, and how each is kept. */
@NullMarked
package dev.baton.operator.revision;

import org.jspecify.annotations.NullMarked;
