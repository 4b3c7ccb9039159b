package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;

/** A session's cluster that has come up, and may hold jobs. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record OpenCluster(
    @JsonPropertyDescription("The cluster's number.") @Min(0) @Max(Integer.MAX_VALUE) int number,
    @JsonPropertyDescription("What it runs.") Version version,
    @JsonPropertyDescription("The JobManager process that its jobs live and die with.")
        String jobManagerProcess,
    @JsonPropertyDescription("When it had come up.") @SchemaFrom(type = String.class)
        Instant since) {}
