package dev.baton.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.status.FlinkDeploymentStatus;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** A Flink job on a session cluster, which is a FlinkDeployment without a job. */
@Group("flink.baton.dev")
@Version("v1beta1")
@ShortNames("batonjob")
public class FlinkSessionJob extends CustomResource<FlinkSessionJobSpec, FlinkDeploymentStatus>
    implements Namespaced, FlinkResource {
  private static final long serialVersionUID = 1;

  @Override
  @Required
  @JsonPropertyDescription("The job to run, and the session cluster to run it on.")
  public FlinkSessionJobSpec getSpec() {
    return super.getSpec();
  }

  // Without the default, Helm and Flux would read a resource that Baton has not seen as healthy.
  @Override
  @Default("{\"observedGeneration\": -1}")
  @JsonPropertyDescription("What Baton has recorded and observed. Only Baton writes it.")
  public FlinkDeploymentStatus getStatus() {
    return super.getStatus();
  }

  @Override
  public FlinkDeploymentStatus statusOrNew() {
    FlinkDeploymentStatus status = getStatus();
    return status == null ? FlinkDeploymentStatus.NEW : status;
  }
}
