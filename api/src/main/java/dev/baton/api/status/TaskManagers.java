package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;

/** What the scale subresource reports. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record TaskManagers(
    @JsonPropertyDescription(
            "The TaskManagers of the cluster that serves; for a session job, its slots.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @StatusReplicas
        int replicas,
    @JsonPropertyDescription("Selects the TaskManager pods of the cluster that serves.")
        @LabelSelector
        String labelSelector) {

  /** The TaskManagers of one cluster of the FlinkDeployment with this UID. */
  public static TaskManagers of(int replicas, String uid, int cluster) {
    return new TaskManagers(
        replicas,
        "app.kubernetes.io/component=taskmanager,flink.baton.dev/cluster="
            + cluster
            + ",flink.baton.dev/uid="
            + uid);
  }
}
