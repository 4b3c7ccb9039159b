/** Turns other operators' resources into Baton's. */
@NullMarked
package dev.baton.cli.convert;

import org.jspecify.annotations.NullMarked;
