package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The nonces, annotation and schedules that have already led to a snapshot. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record HandledSnapshotRequests(
    @JsonPropertyDescription("The last job.savepointTriggerNonce.") @Min(-9e18) @Max(9e18)
        @Nullable Long savepointNonce,
    @JsonPropertyDescription("The last job.checkpointTriggerNonce.") @Min(-9e18) @Max(9e18)
        @Nullable Long checkpointNonce,
    @JsonPropertyDescription("The last value of the annotation flink.baton.dev/savepoint.")
        @Nullable String annotation,
    @JsonPropertyDescription("The time that the next periodic savepoint is counted from.")
        @SchemaFrom(type = String.class)
        @Nullable Instant savepointScheduledAt,
    @JsonPropertyDescription("The time that the next periodic checkpoint is counted from.")
        @SchemaFrom(type = String.class)
        @Nullable Instant checkpointScheduledAt) {}
