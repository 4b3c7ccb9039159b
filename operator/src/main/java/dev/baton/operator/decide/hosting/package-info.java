/**
 * Where a job runs, which of its clusters have pods, and when a job that has ended is fenced.
 *
 * <p>A session job goes through the same table. Its entries in {@code status.clusters} are
 * assignments: a ConfigMap and submitters of its own, on one of its session's clusters. The
 * interface {@code Hosting} holds all that differs: an assignment needs free slots rather than
 * pods, and is fenced by Flink's word rather than by scaling to zero.
 *
 * <p>A job that Baton gives up is cancelled for as long as its JobManager answers, while its own
 * pods are deleted. In a session, a TaskManager that stays silent for 30 s is replaced to fence it.
 * Its successor also starts once its cluster is gone, or once its submitter has been gone for 30 s
 * and the JobManager that it was sent to does not know it.
 *
 * <p>Baton has no fence that the old run enforces on itself. A lease, in storage or in the API
 * server, would stop every job in an outage of either. A mark that the old run has to acknowledge
 * would stop only a run that still works, and never comes from a node that is off.
 */
@NullMarked
package dev.baton.operator.decide.hosting;

import org.jspecify.annotations.NullMarked;
