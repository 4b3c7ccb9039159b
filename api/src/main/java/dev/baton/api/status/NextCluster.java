package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A session's cluster that is starting. It holds no job yet, so it can be discarded. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record NextCluster(
    @JsonPropertyDescription("The cluster's number.") @Min(0) @Max(Integer.MAX_VALUE) int number,
    @JsonPropertyDescription("What it runs.") Version version,
    @JsonPropertyDescription("Whether it starts only after the old cluster has gone.")
        boolean recreate,
    @JsonPropertyDescription("Since when its pods have been free to start.")
        @SchemaFrom(type = String.class)
        Instant waitingSince,
    @JsonPropertyDescription("What keeps its pods from starting.") @Nullable StartProblem obstacle)
    implements NextClusterBuilder.With {
  /** The same cluster, with its wait begun anew and its last problem forgotten. */
  public NextCluster restartedAt(Instant waitingSince, boolean recreate) {
    return with().waitingSince(waitingSince).recreate(recreate).obstacle(null).build();
  }
}
