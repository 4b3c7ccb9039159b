package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** The JobManager's size and pod. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobManagerSpec(
    @JsonPropertyDescription("The CPU and memory of the JobManager.")
        @Nullable ResourceSpec resource,
    @JsonPropertyDescription("The number of JobManagers. Only 1, the default, is supported.")
        @Min(1)
        @Max(32768)
        @Nullable Integer replicas,
    @JsonPropertyDescription(
            "Laid over spec.podTemplate for the JobManager, and for the submitter, which "
                + "runs the job's main().")
        @Nullable JsonNode podTemplate) {}
