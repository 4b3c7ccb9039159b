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

/** A request to stop a job, recorded before it is sent. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Stop(
    @JsonPropertyDescription("Savepoint, Checkpoint (a cancel follows) or Cancel.")
        StopMethod method,
    @JsonPropertyDescription("The number of this request among those for the attempt.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int serial,
    @JsonPropertyDescription(
            "Flink's id of the operation, which makes a repeated request harmless.")
        String triggerId,
    @JsonPropertyDescription("The savepoint's own target directory.") @Nullable String directory,
    @JsonPropertyDescription("When it was recorded.") @SchemaFrom(type = String.class)
        Instant requestedAt,
    @JsonPropertyDescription(
            "Whether the job worked when it was first asked to stop, apart from a passing failover.")
        boolean wasHealthy,
    @JsonPropertyDescription("The savepoints that failed before, and the time of the next try.")
        @Nullable RetryState setback,
    @JsonPropertyDescription("When it failed or was withdrawn; absent while it is under way.")
        @SchemaFrom(type = String.class)
        @Nullable Instant closedAt,
    @JsonPropertyDescription("Since when the job had been failing, if it was.")
        @SchemaFrom(type = String.class)
        @Nullable Instant failingSince,
    @JsonPropertyDescription("Whether it is a second checkpoint, which follows a slow one.")
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean secondCheckpoint)
    implements StopBuilder.With {

  public boolean underWay() {
    return closedAt == null;
  }
}
