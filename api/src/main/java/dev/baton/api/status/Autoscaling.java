package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The autoscaler's decisions. Its samples stay in the operator's memory. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Autoscaling(
    @JsonPropertyDescription("Measuring, Balanced, Rescaling, Advising, Limited or NoMetrics.")
        AutoscalerState state,
    @JsonPropertyDescription("The state, in a sentence.") String message,
    @JsonPropertyDescription(
            "The size that every start of the job gets; absent for that of the spec.")
        @Nullable JobSize chosen,
    @JsonPropertyDescription("The rescale that is under way, or is being checked.")
        @Nullable ScalingStep step,
    @JsonPropertyDescription("The shrink that is checked again if that rescale is called off.")
        @Nullable ScalingStep shrink,
    @JsonPropertyDescription(
            "The load of each vertex. It is written again only when it has changed much.")
        List<VertexLoad> vertices,
    @JsonPropertyDescription("When that load was measured.") @SchemaFrom(type = String.class)
        @Nullable Instant measuredAt,
    @JsonPropertyDescription("The upper limits that were learned from growths which failed.")
        List<ScalingCeiling> ceilings,
    @JsonPropertyDescription("The lower limits that were learned from shrinks which failed.")
        List<ScalingFloor> floors,
    @JsonPropertyDescription("When a step was last withdrawn because the load had passed.")
        @SchemaFrom(type = String.class)
        @Nullable Instant withdrawnAt,
    @JsonPropertyDescription("When the job last shrank, unless it has grown since.")
        @SchemaFrom(type = String.class)
        @Nullable Instant shrunkAt,
    @JsonPropertyDescription(
            "How often it had to grow again soon after. Each time doubles the wait before it shrinks.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int earlyShrinks,
    @JsonPropertyDescription("Why the last step could not be taken, and when the next may be.")
        @Nullable RetryState failure,
    @JsonPropertyDescription(
            "Whether the job has failed after growing on its own cluster, so that it gets a new one for each growth.")
        boolean needsNewClusters,
    @JsonPropertyDescription("The last job.autoscalerResetNonce that was acted on.")
        @Min(-9e18)
        @Max(9e18)
        @Nullable Long resetNonce)
    implements AutoscalingBuilder.With {
  public Autoscaling {
    vertices = vertices == null ? List.of() : List.copyOf(vertices);
    ceilings = ceilings == null ? List.of() : List.copyOf(ceilings);
    floors = floors == null ? List.of() : List.copyOf(floors);
  }

  /** For a job of which nothing has been measured. */
  public static Autoscaling initial(@Nullable Long resetNonce) {
    return AutoscalingBuilder.builder()
        .state(AutoscalerState.MEASURING)
        .message("Waiting for the job's metrics.")
        .resetNonce(resetNonce)
        .build();
  }

  /** The step that has yet to reach the job, if any. */
  public Optional<ScalingStep> pendingStep() {
    return Optional.ofNullable(step).filter(ScalingStep::pending);
  }

  /** The size that a new attempt with that purpose gets; empty for that of the spec. */
  public Optional<JobSize> sizeFor(Purpose purpose) {
    return Optional.ofNullable(purpose == Purpose.RESCALE && step != null ? step.to() : chosen);
  }
}
