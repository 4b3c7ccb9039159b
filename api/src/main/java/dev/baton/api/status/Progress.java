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

/**
 * How far an attempt was seen to come. It stops changing once the attempt is proven, which is when
 * it has completed a checkpoint or, without checkpoints, is running.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Progress(
    @JsonPropertyDescription("When Flink first knew the job.") @SchemaFrom(type = String.class)
        @Nullable Instant seenAt,
    @JsonPropertyDescription(
            "When it had completed a checkpoint or, without checkpoints, was running.")
        @SchemaFrom(type = String.class)
        @Nullable Instant provenAt,
    @JsonPropertyDescription(
            "A checkpoint that it completed. Storage that holds less has lost state.")
        @Min(0)
        @Max(9e15)
        @Nullable Long checkpointId,
    @JsonPropertyDescription("What the submitter had to say about main().")
        @Nullable String warning,
    @JsonPropertyDescription("Whether a main() that ran on has ended.") boolean mainEnded,
    @JsonPropertyDescription("When all its tasks were first seen running.")
        @SchemaFrom(type = String.class)
        @Nullable Instant runningAt,
    @JsonPropertyDescription("Whether main() may be about to execute another job.")
        boolean mainBusy,
    @JsonPropertyDescription("Says which further job of main() was refused.")
        @Nullable String leftOut)
    implements ProgressBuilder.With {

  public static final Progress NONE = ProgressBuilder.builder().build();
}
