/** One live FlinkDeployment or FlinkSessionJob, through the Kubernetes API alone. */
@NullMarked
package dev.baton.cli.job;

import org.jspecify.annotations.NullMarked;
