/**
 * What the operators of a SQL or Table API job compute, and how that differs between two jobs.
 *
 * <p>For each stateful operator, that is its aggregates and their order, its keys, window, join
 * condition and stored columns, and for a source its table. Another version of Flink may give the
 * plan another shape, which a compiled plan and {@code EXECUTE PLAN} avoid.
 *
 * <p>Under {@code job.changedQueryState: Drop}, the changed operators start empty, and so do those
 * that hold their updating results. The event {@code StateDropped} names them. All others keep
 * their state, wherever they have moved in the plan.
 */
@NullMarked
package dev.baton.submitter.query;

import org.jspecify.annotations.NullMarked;
