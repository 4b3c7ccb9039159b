package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;

/** One incarnation of a revision: a JobManager and its TaskManagers. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Cluster(
    @JsonPropertyDescription("The number in the names and labels of its objects.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int number,
    @JsonPropertyDescription("The revision that it runs.") String revision,
    @JsonPropertyDescription(
            "Reserved (no pods until the old cluster has gone), Up, or Retired (scaled to "
                + "zero for good).")
        ClusterState state) {

  public Cluster withState(ClusterState state) {
    return new Cluster(number, revision, state);
  }
}
