package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import org.jspecify.annotations.Nullable;

/** The job as Flink last reported it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record JobStatus(
    @JsonPropertyDescription(
            "Flink's state of the job, such as RUNNING or RESTARTING; RECONCILING while Flink "
                + "cannot say.")
        @PrinterColumn(name = "JOB")
        String state,
    @JsonPropertyDescription("Flink's id of the job. Each attempt has its own.")
        @PrinterColumn(name = "JOB ID", priority = 1)
        String jobId,
    @JsonPropertyDescription("The job's name in Flink.") @Nullable String jobName,
    @JsonPropertyDescription("When it was released, in milliseconds since 1970.")
        @Nullable String startTime,
    @JsonPropertyDescription("When its state last changed, in milliseconds since 1970.")
        @Nullable String updateTime,
    @JsonPropertyDescription(
            "The savepoint that it stopped with, or else the snapshot that it started from.")
        @Nullable String upgradeSavepointPath) {}
