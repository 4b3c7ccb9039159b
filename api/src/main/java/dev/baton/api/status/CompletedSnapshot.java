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

/** A snapshot that Flink has completed. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record CompletedSnapshot(
    @JsonPropertyDescription("Its location.") String path,
    @JsonPropertyDescription("The job that it is of.") String jobId,
    @JsonPropertyDescription("When it was asked for.") @SchemaFrom(type = String.class)
        Instant requestedAt,
    @JsonPropertyDescription("When Baton learned of it.") @SchemaFrom(type = String.class)
        Instant at,
    @JsonPropertyDescription("The size of the state in it.") @Min(0) @Max(9e15)
        @Nullable Long sizeBytes,
    @JsonPropertyDescription("How long Flink took for it.") @Min(0) @Max(9e15)
        @Nullable Long durationMillis)
    implements CompletedSnapshotBuilder.With {}
