package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A job on a session cluster. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value =
        "!has(oldSelf.deploymentName) || (has(self.deploymentName) && self.deploymentName == oldSelf.deploymentName)",
    message =
        "spec.deploymentName cannot be changed; create another FlinkSessionJob for the other session cluster")
public record FlinkSessionJobSpec(
    @JsonPropertyDescription(
            "Required. The FlinkDeployment without a job, in this namespace, that runs this"
                + " job. Cannot be changed.")
        @PrinterColumn(name = "SESSION")
        @Nullable String deploymentName,
    @JsonPropertyDescription("Required. The job to run.") @Nullable JobSpec job,
    @JsonPropertyDescription(
            "Set a different number to restart the job by its upgradeMode. Removing the "
                + "field restarts nothing.")
        @Min(-9e18)
        @Max(9e18)
        @Nullable Long restartNonce,
    @JsonPropertyDescription(
            "Flink options of this job, laid over the session cluster's. Options that "
                + "configure a cluster have no effect here.")
        @Nullable JsonNode flinkConfiguration,
    @JsonPropertyDescription(
            "The pod that runs the job's main(), where it differs from the session's "
                + "JobManager.")
        @Nullable SubmitterSpec submitter,
    @JsonPropertyDescription(
            "ConfigMaps and Secrets that the job's main() or its SQL script uses. New data in one of them is an upgrade, which begins within about 15 s. It does not start a batch job over.")
        @Nullable UpgradeOnChange upgradeOnChange) {

  /** The job's own parts, without a cluster: what its revisions record. */
  public FlinkDeploymentSpec own() {
    return FlinkDeploymentSpecBuilder.builder()
        .flinkConfiguration(flinkConfiguration)
        .restartNonce(restartNonce)
        .job(job)
        .submitter(submitter)
        .upgradeOnChange(upgradeOnChange)
        .build();
  }
}
