package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The savepoints and checkpoints that have been asked for, and the one that is being taken. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record SnapshotsStatus(
    @JsonPropertyDescription(
            "The nonces, annotation and schedules, as far as they have been acted on.")
        HandledSnapshotRequests requests,
    @JsonPropertyDescription("The last number given to a FlinkStateSnapshot that Baton makes.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int serial,
    @JsonPropertyDescription("The FlinkStateSnapshots that Baton is making.")
        List<PendingSnapshotResource> unlisted,
    @JsonPropertyDescription("The one snapshot that is being taken.")
        @Nullable SnapshotOperation take)
    implements SnapshotsStatusBuilder.With {
  public SnapshotsStatus {
    unlisted = unlisted == null ? List.of() : List.copyOf(unlisted);
  }
}
