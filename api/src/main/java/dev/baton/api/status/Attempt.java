package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;

/** One try at running the job on a cluster. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Attempt(
    @JsonPropertyDescription("The attempt's number, in the name of its submitter.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int number,
    @JsonPropertyDescription("The number of the cluster that it runs on.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int cluster,
    @JsonPropertyDescription("The job's id in Flink.") String jobId,
    @JsonPropertyDescription(
            "Why it was made: Start, Upgrade, Redeploy, Resume, Recovery, Rollback, Revert, Move, Rescale or Check.")
        Purpose purpose,
    @JsonPropertyDescription("What it runs.") Version version)
    implements AttemptBuilder.With {}
