/**
 * Many upgrades of one job, with random kills. Only dev/soak runs it.
 *
 * <p>The job reads from a real Kafka broker, keeps running totals, and writes with the exactly-once
 * sink. In most upgrades the operator, the submitter, or a JobManager or TaskManager of the old or
 * the new cluster is killed at a random step, by SIGKILL or by deleting its pod. In others a node
 * is drained, a process is frozen, or a node is cut off for a minute. About one version in four has
 * a {@code Mistake}, and must be refused or undone.
 *
 * <p>The soak fails unless it has seen a recovery and a rollback. It gives up after ten minutes
 * plus three for each upgrade.
 */
@NullMarked
package dev.baton.e2e.soak;

import org.jspecify.annotations.NullMarked;
