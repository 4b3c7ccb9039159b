package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** Where an attempt is to take its state from. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Origin(
    @JsonPropertyDescription(
            "Newest, NewestIfReadable (the recovery of a stateless job), Path or Empty.")
        OriginKind kind,
    @JsonPropertyDescription("The snapshot, for the kind Path.") @Nullable String path,
    @JsonPropertyDescription("Whether state that matches no operator may be dropped.")
        boolean allowNonRestoredState) {}
