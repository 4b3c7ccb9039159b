package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import java.time.Instant;

/** The last good attempt, for as long as its successor is on trial. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Fallback(
    @JsonPropertyDescription("The last good attempt.") Run run,
    @JsonPropertyDescription("When the trial began.") @SchemaFrom(type = String.class)
        Instant since) {}
