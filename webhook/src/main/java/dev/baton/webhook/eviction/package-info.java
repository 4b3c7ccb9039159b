/** Makes the eviction of a Flink pod wait until its job has moved. */
@NullMarked
package dev.baton.webhook.eviction;

import org.jspecify.annotations.NullMarked;
