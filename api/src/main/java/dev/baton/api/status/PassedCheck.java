package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** The result of a resource that only checks its spec, once that has passed. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record PassedCheck(
    @JsonPropertyDescription("The generation of the spec that was checked.") @Min(0) @Max(9e15)
        long generation,
    @JsonPropertyDescription("What it was checked against.") String message,
    @JsonPropertyDescription("How many operators it has opened, if the spec asks for that.")
        @Min(0)
        @Max(1e6)
        @Nullable Integer openedOperators) {}
