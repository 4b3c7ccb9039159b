/** What a command shows its user: formatted output, and the failure that ends it. */
@NullMarked
package dev.baton.cli.terminal;

import org.jspecify.annotations.NullMarked;
