package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One Flink cluster of a revision: a JobManager and its TaskManagers. For a session job it is the
 * job's assignment to a cluster of its session.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Cluster(
    @JsonPropertyDescription("The number in the names and labels of its objects.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int number,
    @JsonPropertyDescription("The revision that it runs.") String revision,
    @JsonPropertyDescription(
            "Reserved (no pods until the old cluster has gone), Up, or Retired (scaled to "
                + "zero for good).")
        ClusterState state,
    @JsonPropertyDescription("Its number of TaskManagers, where that is not the revision's.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer taskManagers,
    @JsonPropertyDescription(
            "For a session job: the session's cluster on which the job has these slots.")
        @Nullable SessionClusterRef host,
    @JsonPropertyDescription("For a session job: the slots that it needs there.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer slots,
    @JsonPropertyDescription(
            "Whether its REST port is read-only from the network, and its RPC and blob ports take only its own processes. A cluster keeps what it was made with.")
        boolean guarded,
    @JsonPropertyDescription("Further TaskManagers, which stand in for those on lost nodes.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int spares,
    @JsonPropertyDescription(
            "Nodes that its pods prefer, because a rolling upgrade has dealt with them already.")
        @Nullable List<String> preferredNodes,
    @JsonPropertyDescription(
            "True if it was made for the autoscaler, with fresher metrics and buffer debloating.")
        @Nullable Boolean autoscaled)
    implements ClusterBuilder.With {
  /** A cluster with pods of its own, as many as its revision says. */
  public static Cluster of(int number, String revision, ClusterState state) {
    return ClusterBuilder.builder()
        .number(number)
        .revision(revision)
        .state(state)
        .guarded(true)
        .build();
  }

  /** A session job's assignment to one of its session's clusters. */
  public static Cluster on(SessionClusterRef host, int number, String revision, int slots) {
    return ClusterBuilder.builder()
        .number(number)
        .revision(revision)
        .state(ClusterState.UP)
        .host(host)
        .slots(slots)
        .build();
  }
}
