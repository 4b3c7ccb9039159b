/** The promises with each way in which Flink keeps and checkpoints state. */
@NullMarked
package dev.baton.e2e.backends;

import org.jspecify.annotations.NullMarked;
