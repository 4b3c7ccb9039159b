/** The soak test's Flink job, from Kafka to Kafka. */
@NullMarked
package dev.baton.soak.job;

import org.jspecify.annotations.NullMarked;
