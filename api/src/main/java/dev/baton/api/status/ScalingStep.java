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

/** A rescale that the autoscaler has decided on. It is kept until its effect has been checked. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record ScalingStep(
    @JsonPropertyDescription("Grow, Shrink, Fit, Undo or Reset.") ScalingKind kind,
    @JsonPropertyDescription("The size before; absent for that of the spec.")
        @Nullable JobSize from,
    @JsonPropertyDescription("The size after; absent for that of the spec.") @Nullable JobSize to,
    @JsonPropertyDescription("What changes, and why.") String message,
    @JsonPropertyDescription("When it was decided.") @SchemaFrom(type = String.class)
        Instant decidedAt,
    @JsonPropertyDescription(
            "Whether the load has lasted, so that the job may be interrupted for it.")
        boolean confirmed,
    @JsonPropertyDescription(
            "If the adaptive scheduler makes it with no handover: the TaskManagers that the cluster had before.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer inPlaceFrom,
    @JsonPropertyDescription("When the job was given the new size.")
        @SchemaFrom(type = String.class)
        @Nullable Instant appliedAt,
    @JsonPropertyDescription("The vertex that has to gain throughput by it.")
        @Nullable Bottleneck bottleneck)
    implements ScalingStepBuilder.With {

  public boolean pending() {
    return appliedAt == null;
  }

  public boolean inPlace() {
    return inPlaceFrom != null;
  }

  /** Whether Flink may have been told of it, so that it cannot be called off. */
  public boolean mayHaveReachedFlink() {
    return inPlace() && confirmed;
  }

  /**
   * Whether it takes back a size that the autoscaler chose, which no load and no excluded period
   * holds up.
   */
  public boolean takesBack() {
    return kind == ScalingKind.UNDO || kind == ScalingKind.RESET;
  }
}
