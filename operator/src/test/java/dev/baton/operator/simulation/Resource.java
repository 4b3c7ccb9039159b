package dev.baton.operator.simulation;

import dev.baton.api.status.FlinkDeploymentStatus;
import java.time.Instant;

/** The job's resource as the model knows it. */
record Resource(String uid, Spec spec, FlinkDeploymentStatus status, Instant deletedAt) {}
