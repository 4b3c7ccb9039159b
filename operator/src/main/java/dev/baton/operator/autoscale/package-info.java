/**
 * The autoscaler, as a pure function from a job's samples and limits to its next size.
 *
 * <p>The numbers below are the defaults, and the autoscaler's options are named without their
 * prefix {@code job.autoscaler}. A job is sampled every 5 s. Its <em>pause</em> is {@code
 * restart.time}, or else the time for which its last handover interrupted it. After each start,
 * nothing is decided for five pauses, from 30 s to 5 min. Nothing is changed while metrics are
 * missing.
 *
 * <p>When a job grows ({@code Advisor}):
 *
 * <ul>
 *   <li>The arriving records need over 90% of a vertex's time in two samples in a row, or its
 *       backlog would last over 5 min. For 15 min after a growth was called off because the load
 *       had passed, it takes six samples. With {@code metrics.window}, the average over that time
 *       counts instead.
 *   <li>The new pods start at once, but the job is stopped only if the load lasts for two pauses,
 *       from 10 s to 5 min. Until then, a step that turns out too small is enlarged.
 *   <li>If the new pods find no room within {@code upgrade.waitForRoom}, the job grows as far as
 *       fits. It may grow further after 15 min.
 * </ul>
 *
 * <p>When it shrinks ({@code LastingNeed}):
 *
 * <ul>
 *   <li>A tenth of its TaskManagers, and at least one, have been spare for a whole window. That is
 *       30 pauses plus a cluster's start, and at least 1 min.
 *   <li>The window doubles, up to six times, whenever the job had to grow again within two windows
 *       of a shrink. {@code scale-down.interval} sets a window that never doubles. Either is ten
 *       times as long while a vertex with several subtasks is 40% busy or more.
 *   <li>The job is sized for the window's peak. If the load has fallen all through the window, and
 *       {@code scale-down.interval} is not set, it is sized for the load that is expected when the
 *       new cluster is ready.
 *   <li>A job does not shrink while it is blocked, as by a sink that hangs, or has a backlog of
 *       over 10 s of work.
 *   <li>If a shrink overloads a vertex, as it can with asynchronous calls that look idle, that
 *       vertex's measured capacity limits further shrinks for a day.
 * </ul>
 *
 * <p>When a step is undone ({@code Steps}):
 *
 * <ul>
 *   <li>The job does not start, or keeps failing. The next step of that kind waits for 1 min, which
 *       doubles with each failure.
 *   <li>A growth leaves its vertex at least 90% busy, and brings less than a quarter of the
 *       expected gain in throughput, as with a hot key. That vertex then does not grow for an hour.
 *   <li>A shrink is watched for 30 min. If the job fails in that time, it keeps twice as many slots
 *       as the shrink left it, for a day.
 * </ul>
 *
 * <p>How large a step is ({@code Load}, {@code Sizing}):
 *
 * <ul>
 *   <li>It follows from each vertex's cost per record, the arriving records, and the backlog that
 *       is expected at the switch. It respects key groups, Kafka's partitions and forward edges.
 *   <li>A source that reports no {@code pendingRecords} hides its demand, so its job grows in
 *       several steps.
 *   <li>Kafka's source learns of new records only at each fetch. A steady rate is assumed in
 *       between ({@code Inflow}), so a spike can look longer than it was. A growth waits for a
 *       fetch before it stops the job, for up to three times as long as the load has to last, which
 *       is 30 s with a short pause.
 *   <li>Between fetches, that source's backlog seems to fall. If it still reaches a new peak after
 *       45 s in which the average subtask was hardly idle, the source counts as overloaded for up
 *       to twice as long as that peak took ({@code Saturation}).
 * </ul>
 *
 * <p>Which vertices are left alone:
 *
 * <ul>
 *   <li>Legacy sources, since Flink does not measure how busy they are.
 *   <li>Those to which main() gave a parallelism of 1. {@code env.setParallelism(1)} is recognized
 *       only if {@code job.parallelism} is higher. Before Flink 1.20, a sink may be taken for such
 *       a vertex unless the job begins with a parallelism of 2 or more.
 *   <li>On Flink 1.18, those with a parallelism override.
 * </ul>
 *
 * <p>How a step is made. It keeps the state in every {@code upgradeMode}, yields to an upgrade, a
 * recovery or a drain, and takes the first of these ways that applies:
 *
 * <ul>
 *   <li>A session job gets a handover on its session.
 *   <li>Under the adaptive scheduler, a growth for load is made in place ({@code GrowInPlace}).
 *   <li>A job whose last checkpoint is under 32 MiB grows for load on its own cluster, where it is
 *       stopped and started again. {@code KeptCluster} lists the exceptions.
 *   <li>Any other step is a handover to a new cluster.
 * </ul>
 *
 * <p>The chosen size is in {@code status.autoscaling}, and outlasts upgrades. A vertex whose id has
 * changed gets the parallelism of the widest that is gone, unless it is a source. Between steps,
 * the vertices' load is written there only when it has changed much, and at most once a minute
 * ({@code Reports}). The job stays {@code Ready} until a rescale stops it.
 */
@NullMarked
package dev.baton.operator.autoscale;

import org.jspecify.annotations.NullMarked;
