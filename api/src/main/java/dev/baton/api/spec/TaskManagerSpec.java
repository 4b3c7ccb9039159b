package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** The TaskManagers' size, number and pod. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TaskManagerSpec(
    @JsonPropertyDescription("The CPU and memory of each TaskManager.")
        @Nullable ResourceSpec resource,
    @JsonPropertyDescription(
            "The number of TaskManagers. When set, the parallelism is this times "
                + "taskmanager.numberOfTaskSlots and job.parallelism is ignored. Defaults to as "
                + "many as the parallelism needs.")
        @Min(1)
        @Max(32768)
        @Nullable Integer replicas,
    @JsonPropertyDescription("Laid over spec.podTemplate for the TaskManagers.")
        @Nullable JsonNode podTemplate) {}
