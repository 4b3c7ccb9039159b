/** Reaches the API server as kubectl does. */
@NullMarked
package dev.baton.cli.connect;

import org.jspecify.annotations.NullMarked;
