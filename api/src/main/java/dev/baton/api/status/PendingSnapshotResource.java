package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** A FlinkStateSnapshot that Baton is to create, and has not yet seen in the cluster. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record PendingSnapshotResource(
    @JsonPropertyDescription("The number in its name.") @Min(0) @Max(Integer.MAX_VALUE) int serial,
    @JsonPropertyDescription("MANUAL, PERIODIC or UPGRADE.") SnapshotTriggerType occasion,
    @JsonPropertyDescription("Whether it is a savepoint, not a checkpoint.") boolean savepoint,
    @JsonPropertyDescription("The snapshot, if it exists already.")
        @Nullable CompletedSnapshot taken)
    implements PendingSnapshotResourceBuilder.With {}
