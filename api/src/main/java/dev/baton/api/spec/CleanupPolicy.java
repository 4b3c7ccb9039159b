package dev.baton.api.spec;

import static com.fasterxml.jackson.annotation.JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What becomes of the cluster once the job has ended for good. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CleanupPolicy(
    @JsonPropertyDescription(
            "After the job has finished: KeepCluster, DeleteTaskManager (the JobManager and"
                + " its web UI stay) or DeleteCluster (the default).")
        @JsonFormat(with = READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
        @Nullable CleanupAction afterJobSucceeds,
    @JsonPropertyDescription(
            "After the job has failed and is not run again: KeepCluster, DeleteTaskManager "
                + "(the JobManager and its web UI stay) or DeleteCluster (the default).")
        @JsonFormat(with = READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
        @Nullable CleanupAction afterJobFails) {}
