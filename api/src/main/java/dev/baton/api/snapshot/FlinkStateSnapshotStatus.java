package dev.baton.api.snapshot;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.baton.api.status.CompletedSnapshot;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What became of a request for a snapshot. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record FlinkStateSnapshotStatus(
    @JsonPropertyDescription(
            "TRIGGER_PENDING, IN_PROGRESS, COMPLETED, FAILED or ABANDONED (the job does not run, and is not going to).")
        @PrinterColumn(name = "STATE")
        @Nullable SnapshotState state,
    @JsonPropertyDescription("Where the complete snapshot is.") @PrinterColumn(name = "PATH")
        @Nullable String path,
    @JsonPropertyDescription(
            "Flink's id of the job that it is of. Absent if Baton did not take it.")
        @Nullable String jobId,
    @JsonPropertyDescription("Flink's id of the last try.") @Nullable String triggerId,
    @JsonPropertyDescription("When the last try began.") @Nullable Instant triggerTimestamp,
    @JsonPropertyDescription("When the last try ended.") @PrinterColumn(name = "ENDED")
        @Nullable Instant resultTimestamp,
    @JsonPropertyDescription("The size of the state in it.")
        @PrinterColumn(name = "BYTES")
        @Min(0)
        @Max(9e15)
        @Nullable Long sizeBytes,
    @JsonPropertyDescription("How long Flink took for it.")
        @PrinterColumn(name = "MILLIS", priority = 1)
        @Min(0)
        @Max(9e15)
        @Nullable Long durationMillis,
    @JsonPropertyDescription("The tries that have failed.") @Min(0) @Max(Integer.MAX_VALUE)
        int failures,
    @JsonPropertyDescription("Why the last try failed, or why there is none.")
        @Nullable String error,
    @JsonPropertyDescription("What the request, or the deletion of its data, waits for.")
        @PrinterColumn(name = "WAITING", priority = 1)
        @Nullable String message)
    implements FlinkStateSnapshotStatusBuilder.With {
  public static final FlinkStateSnapshotStatus NEW =
      FlinkStateSnapshotStatusBuilder.builder().build();

  public boolean isFinal() {
    return state != null && state.isFinal();
  }

  /** The status of a request that waits for its next try. */
  public FlinkStateSnapshotStatus waiting(String message) {
    return withoutResult().state(SnapshotState.TRIGGER_PENDING).message(message).build();
  }

  /** The status of a request that will not be tried again. */
  public FlinkStateSnapshotStatus givenUp(SnapshotState state, String error) {
    return withoutResult().state(state).error(error).message(null).build();
  }

  private FlinkStateSnapshotStatusBuilder withoutResult() {
    return with().path(null).sizeBytes(null).durationMillis(null);
  }

  /**
   * Whether this is older than the other status, so that writing it would undo a failure or a
   * result.
   */
  public boolean isBehind(FlinkStateSnapshotStatus other) {
    return failures < other.failures || (other.isFinal() && state != other.state);
  }

  public static FlinkStateSnapshotStatus completed(
      CompletedSnapshot taken, @Nullable String triggerId, int failures) {
    return FlinkStateSnapshotStatusBuilder.builder()
        .state(SnapshotState.COMPLETED)
        .path(taken.path())
        .jobId(taken.jobId())
        .triggerId(triggerId)
        .triggerTimestamp(taken.requestedAt())
        .resultTimestamp(taken.at())
        .sizeBytes(taken.sizeBytes())
        .durationMillis(taken.durationMillis())
        .failures(failures)
        .build();
  }
}
