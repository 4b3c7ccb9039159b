/**
 * What the end-to-end tests stand on: the local cluster, a namespace, and jobs seen from outside.
 *
 * <p>The ledger job writes each number with its running total, the time and the job's id, which
 * also shows two runs at once. The test job misbehaves by argument ({@code TestJob}), or when a
 * {@code Fault} is switched on while it runs. A test looks like this:
 *
 * <pre>
 * &#64;Full
 * class MyIT {
 *   &#64;RegisterExtension final Sandbox sandbox = new Sandbox();
 *
 *   &#64;Test
 *   void anUpgradeCarriesOn() {
 *     Manifest manifest = sandbox.manifest("ledger", Flink.V2_2);
 *     DeployedJob job = sandbox.apply(manifest);
 *     Run old = job.awaitRunning();
 *
 *     Run next = sandbox.apply(manifest.label("v2")).awaitRunAfter(old);
 *
 *     assertIntact(job).hasRuns("v1", "v2").handsOver(old, next).repeatsNothing();
 *   }
 * }
 * </pre>
 *
 * <ul>
 *   <li>{@code Sandbox}: A namespace and storage for the test, removed afterwards.
 *   <li>{@code ThreeNodes}: Two more nodes for an isolated class, to drain, cut off or remove.
 *   <li>{@code Example}: A manifest from {@code examples/}, on that storage.
 *   <li>{@code @Core} or {@code @Full}: Whether it runs on every change. Keep the core tests under
 *       ten minutes in all.
 *   <li>{@code @Scenario}: Ordered steps on one job. Each start or upgrade costs about 20 s of two
 *       cores, so share them.
 *   <li>{@code @Slow}: A class that takes more than five minutes, and so should start first.
 *   <li>{@code @Isolated}: A test that disturbs the operator, the CRD, RBAC or the node, or counts
 *       what the operator does.
 *   <li>{@code Await}: Waiting on a condition, or showing that one holds for a while. Never sleep.
 * </ul>
 *
 * <p>The tests' Flink processes start from a class data archive and without the optimizing compiler
 * ({@code QuickStart}). Three classes run at a time, and then the isolated ones; {@code dev/e2e
 * --all -De2e.parallelism=4} changes that. Each pod requests 0.05 cores, so that all their
 * handovers fit on the node at once. Build nothing meanwhile: on two cores the pods starve. A wait
 * gives up after four minutes ({@code -De2e.patienceSeconds}), which for a wait on a job count from
 * its last new step, or at once when the job stalls for a reason that the test did not expect. The
 * failure shows the status, output, pods, events and the operator's log, and names a file in {@code
 * e2e-tests/target/failsafe-reports} that also has the pods' logs. A failed test's storage stays in
 * {@code $FLINK_DATA}.
 *
 * <p>Migration is tested against stand-ins for the other Flink operators, so none of those, nor its
 * CRDs, may be installed. Tests do not assert speed, which {@code dev/bench} measures on an
 * otherwise idle machine.
 */
@NullMarked
package dev.baton.e2e.harness;

import org.jspecify.annotations.NullMarked;
