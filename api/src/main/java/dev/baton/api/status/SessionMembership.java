package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * On which of its session's clusters a session job belongs, and what keeps it from running there.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record SessionMembership(
    @JsonPropertyDescription(
            "The session's cluster on which the job belongs; absent while there is none.")
        @Nullable SessionClusterRef host,
    @JsonPropertyDescription("Why the job could not move there, and when it is tried again.")
        @Nullable RetryState moveFailure,
    @JsonPropertyDescription(
            "Since when a job that Flink never knew has had no submitter that could still send it.")
        @SchemaFrom(type = String.class)
        @Nullable Instant unsentSince)
    implements SessionMembershipBuilder.With {}
