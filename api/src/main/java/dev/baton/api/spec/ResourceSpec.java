package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The CPU and memory of one Flink process. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ResourceSpec(
    @JsonPropertyDescription(
            "The CPU request, such as 0.5, 1 or 500m. Defaults to 1 for the JobManager and "
                + "to the number of slots for a TaskManager. The limit is this times the option "
                + "kubernetes.<role>.cpu.limit-factor (1).")
        @Nullable JsonNode cpu,
    @JsonPropertyDescription(
            "The memory request and Flink's total process size, such as 2048m, 2g or 2Gi, "
                + "which all mean the same. Required unless Flink's memory options give a size. "
                + "The limit is this times the option kubernetes.<role>.memory.limit-factor (1).")
        @Nullable String memory,
    @JsonPropertyDescription("The request and the limit of ephemeral storage, such as 10Gi.")
        @Nullable String ephemeralStorage) {}
