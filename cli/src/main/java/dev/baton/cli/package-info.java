/** The kubectl plugin: its entry point, and what its commands share. */
@NullMarked
package dev.baton.cli;

import org.jspecify.annotations.NullMarked;
