package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The watch over a new version, which goes on for a time after its first checkpoint. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Watch(
    @JsonPropertyDescription(
            "The last good version, whose code comes back if the new one keeps failing.")
        Version previous,
    @JsonPropertyDescription("Why that code cannot come back, once that has been tried.")
        @Nullable String refusal) {}
