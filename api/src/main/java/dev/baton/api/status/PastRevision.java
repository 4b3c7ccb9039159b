package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How a revision fared, for kubectl baton history and rollback. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record PastRevision(
    @JsonPropertyDescription("The revision.") String revision,
    @JsonPropertyDescription("When it was replaced or refused.") @SchemaFrom(type = String.class)
        Instant until,
    @JsonPropertyDescription(
            "The snapshot with its last state. Retention may have deleted it since.")
        @Nullable String snapshot,
    @JsonPropertyDescription("A word for what went wrong; absent if it worked.")
        @Nullable String failure) {}
