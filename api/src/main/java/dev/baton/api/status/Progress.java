package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How far an attempt was seen to come. It stops changing once the attempt is proven. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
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
        @Nullable String leftOut) {

  public static final Progress NONE =
      new Progress(null, null, null, null, false, null, false, null);

  public Progress withSeenAt(@Nullable Instant seenAt) {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, mainEnded, runningAt, mainBusy, leftOut);
  }

  public Progress withProvenAt(@Nullable Instant provenAt) {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, mainEnded, runningAt, mainBusy, leftOut);
  }

  public Progress withCheckpointId(@Nullable Long checkpointId) {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, mainEnded, runningAt, mainBusy, leftOut);
  }

  public Progress withWarning(@Nullable String warning) {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, mainEnded, runningAt, mainBusy, leftOut);
  }

  public Progress withMainEnded() {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, true, runningAt, mainBusy, leftOut);
  }

  public Progress withRunningAt(@Nullable Instant runningAt) {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, mainEnded, runningAt, mainBusy, leftOut);
  }

  public Progress withMainBusy(boolean mainBusy) {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, mainEnded, runningAt, mainBusy, leftOut);
  }

  public Progress withLeftOut(@Nullable String leftOut) {
    return new Progress(
        seenAt, provenAt, checkpointId, warning, mainEnded, runningAt, mainBusy, leftOut);
  }
}
