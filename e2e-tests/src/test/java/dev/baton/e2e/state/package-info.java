/** State is dropped only when the spec says so. */
@NullMarked
package dev.baton.e2e.state;

import org.jspecify.annotations.NullMarked;
