package dev.baton.api.snapshot;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A request for one savepoint or checkpoint. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(
    value = "has(self.savepoint) != has(self.checkpoint)",
    message =
        "set exactly one of spec.savepoint and spec.checkpoint; write savepoint: {} for a savepoint")
public record FlinkStateSnapshotSpec(
    @JsonPropertyDescription(
            "The job to take the snapshot of. Optional for one that exists already.")
        @Nullable JobReference jobReference,
    @JsonPropertyDescription("Asks for a savepoint. Write {} for the defaults.")
        @Nullable SavepointSpec savepoint,
    @JsonPropertyDescription(
            "Write {} to ask for a checkpoint. Flink deletes it once the job has completed newer ones.")
        @Nullable CheckpointSpec checkpoint,
    @JsonPropertyDescription(
            "How often a failed snapshot is tried again: -1 (the default) for ever, 0 never.")
        @Min(-1)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer backoffLimit) {
  /**
   * The path of the existing snapshot that this resource stands for; null if it asks for a new one.
   */
  public @Nullable String existingPath() {
    if (savepoint != null) {
      return Boolean.TRUE.equals(savepoint.alreadyExists()) ? savepoint.path() : null;
    }
    return checkpoint == null ? null : checkpoint.path();
  }

  public boolean disposesOnDelete() {
    return savepoint != null && Boolean.TRUE.equals(savepoint.disposeOnDelete());
  }
}
