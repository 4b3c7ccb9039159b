/** The operator as a process: its settings, its start and its HTTP endpoints. */
@NullMarked
package dev.baton.operator.process;

import org.jspecify.annotations.NullMarked;
