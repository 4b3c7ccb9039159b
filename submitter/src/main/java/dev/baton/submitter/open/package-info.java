/**
 * Initializes and opens a job's stateful operators in this process, against the headers of the
 * stored state. This runs the user's code, so it happens only on request.
 *
 * <p>An operator counts as stateful if it has stored state, is keyed, has a {@code
 * CheckpointedFunction}, or is a class of yours. A check that passes names what it has not tried:
 *
 * <ul>
 *   <li>Sources and sinks: Also a look-up join, a vector search, a model's prediction, all that
 *       follows a sink's writer, an operator whose output nothing reads, and an operator's or
 *       function's class with {@code Sink}, {@code Source}, {@code Writ}, {@code Reader} or {@code
 *       Commit} in its name
 *   <li>Operators not known to be safe: Python's, those with a coordinator, one that casts its
 *       state backend to a class, and a library's operator classes. A class is yours if it shares
 *       the main class's package, up to its third part
 *   <li>The type of a state that is declared late: One that the operator asks for only when it has
 *       a record
 * </ul>
 *
 * <p>Each operator that is tried is initialized, opened and closed, with the submitter's
 * credentials, volumes and memory. It runs as subtask 0 of 1 with the stored serializers. It has no
 * data, records or timers, and {@code isRestored()} is false. The check fails as {@code OpenFailed}
 * on a changed state type or an exception, if an operator takes longer than the readiness timeout,
 * or if it cannot be tried on this Flink.
 */
@NullMarked
package dev.baton.submitter.open;

import org.jspecify.annotations.NullMarked;
