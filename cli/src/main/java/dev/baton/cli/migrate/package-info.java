/** Moves a live job from another operator. */
@NullMarked
package dev.baton.cli.migrate;

import org.jspecify.annotations.NullMarked;
