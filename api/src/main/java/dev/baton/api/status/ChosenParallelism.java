package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;

/** The parallelism that the autoscaler gives one vertex. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record ChosenParallelism(
    @JsonPropertyDescription("The id of the vertex in Flink.") String vertex,
    @JsonPropertyDescription("Its parallelism.") @Min(0) @Max(Integer.MAX_VALUE) int parallelism) {}
