package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A second submitter of the version that an upgrade replaces. It holds that version's job for its
 * old cluster, so that undoing the upgrade takes no longer than a restore.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Standby(
    @JsonPropertyDescription("The attempt that it would become.") Attempt attempt,
    @JsonPropertyDescription("When it was recorded.") @SchemaFrom(type = String.class)
        Instant since,
    @JsonPropertyDescription("The UID of its pod.") @Nullable String submitterPod,
    @JsonPropertyDescription("Whether it holds the job, and has read the storage.") boolean ready)
    implements StandbyBuilder.With {}
