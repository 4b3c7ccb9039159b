package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import java.time.Instant;

/** The attempt that a rollback returns to. It is kept until the attempt after it is proven. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Fallback(
    @JsonPropertyDescription("The last good attempt.") Run run,
    @JsonPropertyDescription("When the attempt that replaced it was released.")
        @SchemaFrom(type = String.class)
        Instant since) {}
