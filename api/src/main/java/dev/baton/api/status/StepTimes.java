package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When an attempt passed the steps before its release. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record StepTimes(
    @JsonPropertyDescription("Since when its pods were free to start.")
        @SchemaFrom(type = String.class)
        Instant beganAt,
    @JsonPropertyDescription("When main() had built the job.") @SchemaFrom(type = String.class)
        @Nullable Instant builtAt,
    @JsonPropertyDescription(
            "When the job before it was told to stop processing, or was found dead. Absent if no job was meant to be running.")
        @SchemaFrom(type = String.class)
        @Nullable Instant downAt,
    @JsonPropertyDescription("When the job before it was known to have ended.")
        @SchemaFrom(type = String.class)
        @Nullable Instant endedAt) {}
