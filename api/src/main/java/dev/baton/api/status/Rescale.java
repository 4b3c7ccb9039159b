package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import java.time.Instant;

/** A change of parallelism that is made in place. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Rescale(
    @JsonPropertyDescription("The revision whose parallelism the job is to have.") String revision,
    @JsonPropertyDescription("When it was recorded.") @SchemaFrom(type = String.class)
        Instant since,
    @JsonPropertyDescription("Whether the job cannot take it in place, so that a handover follows.")
        boolean givenUp) {}
