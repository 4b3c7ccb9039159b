package dev.baton.operator.simulation;

import dev.baton.api.status.FlinkDeploymentStatus;
import java.time.Instant;

/** The FlinkDeployment at one resourceVersion. */
record Resource(
    String uid, long version, Spec spec, FlinkDeploymentStatus status, Instant deletedAt) {}
