package dev.baton.api.snapshot;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** Asks for a savepoint. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record SavepointSpec(
    @JsonPropertyDescription(
            "The directory in which Flink makes the savepoint. Defaults to the job's savepoint directory. With alreadyExists, the savepoint itself.")
        @Nullable String path,
    @JsonPropertyDescription(
            "CANONICAL or NATIVE. Defaults to the job's kubernetes.operator.savepoint.format.type.")
        @Nullable SavepointFormat formatType,
    @JsonPropertyDescription(
            "Whether deleting this resource deletes the data, once no job needs it. Defaults to false. Baton never deletes a savepoint that it did not take.")
        @Nullable Boolean disposeOnDelete,
    @JsonPropertyDescription(
            "Takes no savepoint, and only lists the one at path. Defaults to false.")
        @Nullable Boolean alreadyExists) {}
