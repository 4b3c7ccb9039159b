package dev.baton.api;

import dev.baton.api.status.FlinkDeploymentStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** A resource that Baton drives. All kinds keep the same status, since they share one decision. */
public interface FlinkResource extends HasMetadata {
  /** The status, also of a resource that has not been through the API server. */
  FlinkDeploymentStatus statusOrNew();
}
