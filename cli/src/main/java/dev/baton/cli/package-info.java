/** The entry point of the kubectl plugin. */
@NullMarked
package dev.baton.cli;

import org.jspecify.annotations.NullMarked;
