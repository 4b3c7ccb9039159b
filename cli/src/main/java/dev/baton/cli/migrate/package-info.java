/**
 * Moves a live job from another operator.
 *
 * <p>The user must be allowed to create and patch the new resource, and to read and patch the old
 * one, and with {@code --delete-old} to delete it. The options that the job runs with are read from
 * the ConfigMap {@code flink-config-NAME}, or else from the JobManager through {@code
 * services/proxy}. A FlinkBlueGreenDeployment also takes the rights to get the Apache operator's
 * FlinkDeployments, and to list, watch and delete Deployments.
 */
@NullMarked
package dev.baton.cli.migrate;

import org.jspecify.annotations.NullMarked;
