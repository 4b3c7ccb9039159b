/**
 * Rules for any Flink cluster: how it comes up, and what lost nodes and silent JobManagers mean.
 */
@NullMarked
package dev.baton.operator.decide.cluster;

import org.jspecify.annotations.NullMarked;
