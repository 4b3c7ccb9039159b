/** Versions of a spec: what tells one from another, and which fields differ. */
@NullMarked
package dev.baton.operator.revision;

import org.jspecify.annotations.NullMarked;
