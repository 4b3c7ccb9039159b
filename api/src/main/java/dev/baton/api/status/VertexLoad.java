package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** How one vertex of an autoscaled job fares. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record VertexLoad(
    @JsonPropertyDescription("Its id in Flink.") String id,
    @JsonPropertyDescription("The beginning of its name.") String name,
    @JsonPropertyDescription("The parallelism that it runs with.") @Min(0) @Max(Integer.MAX_VALUE)
        int parallelism,
    @JsonPropertyDescription("The parallelism that it should have.") @Min(0) @Max(Integer.MAX_VALUE)
        int advised,
    @JsonPropertyDescription(
            "The share of its time, in percent, that its busiest subtask needs for the records that arrive; absent if Flink does not measure it.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer load,
    @JsonPropertyDescription(
            "The records that wait for it in the sources; absent if a source does not say.")
        @Min(0)
        @Max(9e15)
        @Nullable Long backlog,
    @JsonPropertyDescription("What keeps it from the parallelism that its load calls for.")
        @Nullable String limit) {}
