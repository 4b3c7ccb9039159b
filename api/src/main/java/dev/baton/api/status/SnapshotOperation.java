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

/** One try at taking a requested snapshot. It is recorded before Flink is asked. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record SnapshotOperation(
    @JsonPropertyDescription("The FlinkStateSnapshot that asks for it.") String name,
    @JsonPropertyDescription("The UID of that resource.") String uid,
    @JsonPropertyDescription("The tries that failed before it.") @Min(0) @Max(Integer.MAX_VALUE)
        int failures,
    @JsonPropertyDescription("The job that is asked.") String jobId,
    @JsonPropertyDescription(
            "Flink's id of the operation, which makes a repeated request harmless.")
        String triggerId,
    @JsonPropertyDescription("A savepoint's target directory; absent for a checkpoint.")
        @Nullable String directory,
    @JsonPropertyDescription("Whether the savepoint is in the native format.") boolean nativeFormat,
    @JsonPropertyDescription("When it was recorded.") @SchemaFrom(type = String.class)
        Instant requestedAt,
    @JsonPropertyDescription("Its result, if it succeeded.") @Nullable CompletedSnapshot taken,
    @JsonPropertyDescription("Its result, if it failed.") @Nullable String error,
    @JsonPropertyDescription("When it failed.") @SchemaFrom(type = String.class)
        @Nullable Instant failedAt)
    implements SnapshotOperationBuilder.With {
  public boolean underWay() {
    return taken == null && error == null;
  }

  public SnapshotOperation failed(String error, Instant failedAt) {
    return with().taken(null).error(error).failedAt(failedAt).build();
  }
}
