/**
 * Turns other operators' resources into Baton's.
 *
 * <p>The old operator's defaults are written out, so that the job behaves as before:
 *
 * <ul>
 *   <li>Apache: No deletion of savepoints, a JobManager that outlives its job by a day, a session
 *       that waits for its jobs, and under {@code last-state} a checkpoint every five minutes. A
 *       session job gets only a note about that interval.
 *   <li>Spotify: {@code imagePullPolicy: Always}, three TaskManagers, a slot for every two cores,
 *       80% of the memory limit for Flink, a failed job's cluster kept, and no deletion of
 *       savepoints. The submitter's pod settings go to {@code submitter}.
 *   <li>Lyft: 16 slots, 80% of the memory request for Flink, {@code savepoint} upgrades, a
 *       savepoint on deletion and no deletion of savepoints, state of at most an hour, the
 *       resource's labels and annotations on the pods, and {@code APP_NAME} and Lyft's other
 *       variables.
 * </ul>
 *
 * <p>Defaults that make a job less safe are left out, with a note: upgrades that drop state, no
 * restart of a failed job, and no rollback.
 *
 * <p>The rest of a conversion is as follows:
 *
 * <ul>
 *   <li>The Service is named {@code NAME-rest}.
 *   <li>Memory that is too small for a supported Flink is raised, for Spotify and Lyft.
 *   <li>A Flink version that is unknown or older than 1.15 becomes {@code v1_20}, under a {@code TO
 *       DO}. Rebuild the image, or pass {@code --flink-version}.
 *   <li>{@code $(NAME)} in the program's arguments, under Spotify or Apache's standalone mode, gets
 *       the value that the manifest gives it, or a {@code TO DO} if it comes from {@code valueFrom}
 *       or {@code envFrom}. Baton replaces no variables.
 *   <li>A variable in Lyft's {@code flinkConfig} gets its value, or an entry in {@code
 *       flinkConfigurationFrom} if the whole value is a Secret's. Any other gets a note.
 *   <li>Spotify's and Lyft's pods keep the labels {@code cluster}, {@code component}, {@code
 *       flink-app} and {@code flink-deployment-type}. The label {@code app} is always the
 *       resource's name.
 *   <li>In Services, monitors, policies and affinities, a selector that can mean only this job gets
 *       the new {@code app}. Any other that would lose the pods gets a note, as does an Ingress to
 *       the old Service. An HPA gets the new target.
 *   <li>An image with its own entry point, under Spotify or Lyft, runs {@code
 *       /docker-entrypoint.sh}. Name another in {@code kubernetes.entry.path}; it must end by
 *       running its arguments.
 *   <li>A FlinkBlueGreenDeployment becomes one FlinkDeployment, from {@code spec.template}, with
 *       the outer {@code ingress}. It stalls as {@code MigrationBlocked} beside the old one, so
 *       move the job with {@code kubectl baton migrate}.
 *   <li>A FlinkStateSnapshot takes a new snapshot when it is applied. If its status shows a
 *       completed one, it only lists that.
 * </ul>
 *
 * <p>The Apache operator's own ConfigMap may be given with {@code --apache-config}, or be among the
 * input. The options that a resource does not set itself are then written out, with those for its
 * namespace and Flink version. A value that may be secret is never written. It becomes an entry in
 * {@code flinkConfigurationFrom} for a Secret {@code NAME-flink-options} that the user creates, or
 * a note if it cannot come from a Secret. Logging files are not carried.
 */
@NullMarked
package dev.baton.cli.convert;

import org.jspecify.annotations.NullMarked;
