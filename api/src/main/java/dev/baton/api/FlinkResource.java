package dev.baton.api;

import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.baton.api.status.FlinkDeploymentStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** A resource that Baton drives. All kinds keep the same status, since they share one decision. */
// HasMetadata's own deserializer would otherwise outrank CustomResource's, and give a generic
// object.
@JsonDeserialize(using = JsonDeserializer.None.class)
public interface FlinkResource extends HasMetadata {
  /** The status, also of a resource that has not been through the API server. */
  FlinkDeploymentStatus statusOrNew();
}
