package dev.baton.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** A savepoint or checkpoint of a job: a request for one, and then its record. */
@Group("flink.baton.dev")
@Version("v1beta1")
@ShortNames("batonsnp")
public class FlinkStateSnapshot
    extends CustomResource<FlinkStateSnapshotSpec, FlinkStateSnapshotStatus> implements Namespaced {
  private static final long serialVersionUID = 1;

  @Override
  @Required
  @JsonPropertyDescription("The snapshot to take, or to list.")
  public FlinkStateSnapshotSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @JsonPropertyDescription("What became of it. Only Baton writes it.")
  public FlinkStateSnapshotStatus getStatus() {
    return super.getStatus();
  }

  public FlinkStateSnapshotStatus statusOrNew() {
    FlinkStateSnapshotStatus status = getStatus();
    return status == null ? FlinkStateSnapshotStatus.NEW : status;
  }
}
