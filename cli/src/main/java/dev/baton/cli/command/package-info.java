/** One class for each command. */
@NullMarked
package dev.baton.cli.command;

import org.jspecify.annotations.NullMarked;
