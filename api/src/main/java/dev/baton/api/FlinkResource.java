package dev.baton.api;

import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.baton.api.status.FlinkDeploymentStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;

/**
 * A FlinkDeployment or a FlinkSessionJob. Both have the same status, since they have the same life
 * cycle.
 */
// HasMetadata's own deserializer would otherwise outrank CustomResource's, and give a generic
// object.
@JsonDeserialize(using = JsonDeserializer.None.class)
public interface FlinkResource extends HasMetadata {
  /** The status, or an empty one if the resource has none yet. */
  FlinkDeploymentStatus statusOrNew();
}
