/** Polls JobManagers and submitters between passes, so that no pass waits for them. */
@NullMarked
package dev.baton.operator.observe.poll;

import org.jspecify.annotations.NullMarked;
