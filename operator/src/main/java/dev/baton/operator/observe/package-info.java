/**
 * Observers: they read Kubernetes, Flink and the submitters into an observation, and change
 * nothing.
 */
@NullMarked
package dev.baton.operator.observe;

import org.jspecify.annotations.NullMarked;
