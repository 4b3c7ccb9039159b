/** One class for each command, and the options that commands share. */
@NullMarked
package dev.baton.cli.command;

import org.jspecify.annotations.NullMarked;
