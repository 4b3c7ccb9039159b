/** The soak test's Kafka broker, and the programs that write its input and judge its output. */
@NullMarked
package dev.baton.soak.kafka;

import org.jspecify.annotations.NullMarked;
