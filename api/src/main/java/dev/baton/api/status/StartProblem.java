package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import java.time.Instant;

/** What keeps pods from starting. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record StartProblem(
    @JsonPropertyDescription("The reason, as in the conditions.") String reason,
    @JsonPropertyDescription("The cause as Kubernetes gives it.") String message,
    @JsonPropertyDescription("When it was first seen.") @SchemaFrom(type = String.class)
        Instant since) {}
