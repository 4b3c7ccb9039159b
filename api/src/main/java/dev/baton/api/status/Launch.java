package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.baton.api.spec.ChangedQueryState;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was known when an attempt was released, which is when its submitter was allowed to submit
 * the job.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Launch(
    @JsonPropertyDescription("When the release was recorded.") @SchemaFrom(type = String.class)
        Instant releasedAt,
    @JsonPropertyDescription("The UID of the pod that submits it.") String submitterPod,
    @JsonPropertyDescription(
            "The JobManager process that holds it: the UID of the pod and the restarts of its"
                + " container.")
        String jobManagerProcess,
    @JsonPropertyDescription("The snapshot that it starts from; absent if it starts empty.")
        @Nullable StoredSnapshot restoredFrom,
    @JsonPropertyDescription("Whether state that matches no operator was dropped.")
        boolean allowNonRestoredState,
    @JsonPropertyDescription(
            "Whether the built job takes checkpoints: Periodic, OnRequest or Never.")
        Checkpointing checkpointing,
    @JsonPropertyDescription("The checkpoint timeout of the built job.") @Min(0) @Max(9e15)
        long checkpointTimeoutMillis,
    @JsonPropertyDescription("The name of the built job.") @Nullable String jobName,
    @JsonPropertyDescription("Whether main() runs on after the job is submitted.")
        boolean keepsMain,
    @JsonPropertyDescription(
            "The vertices that follow the default parallelism, if it can be changed in place.")
        @Nullable List<String> scalable,
    @JsonPropertyDescription("When it passed the steps before.") @Nullable StepTimes steps,
    @JsonPropertyDescription(
            "The last other revision that was proven, which kubectl baton rollback returns to.")
        @Nullable String previousRevision,
    @JsonPropertyDescription("A hash of the program. A finished job runs again for another one.")
        @Nullable String program,
    @JsonPropertyDescription("What the built job is like. Release 0.1.0 did not record it.")
        @Nullable JobTraits traits,
    @JsonPropertyDescription(
            "What became of the state of a query's changed operators; absent for Refuse.")
        @Nullable ChangedQueryState changedQueryState)
    implements LaunchBuilder.With {

  public Duration checkpointTimeout() {
    return Duration.ofMillis(checkpointTimeoutMillis);
  }
}
