package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Flink job and the cluster that it runs on. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
// A schema error pre-empts the webhook's list of all problems, so the schema holds only rules whose
// message stands alone. A rule that reads oldSelf must hold for a spec that does not change.
@ValidationRule(
    value = "has(self.job) || !has(oldSelf.job)",
    message =
        "spec.job cannot be removed, because a job cannot turn into a session cluster;"
            + " set spec.job.state to suspended, or delete the resource")
public record FlinkDeploymentSpec(
    @JsonPropertyDescription(
            "Required. The container image of the JobManager, the TaskManagers and the "
                + "submitter: an official Flink image, or one built on it.")
        @Nullable String image,
    @JsonPropertyDescription(
            "Always, IfNotPresent or Never. When unset, the pod template or Kubernetes "
                + "decides.")
        @ValidationRule(
            value = "self in ['', 'Always', 'IfNotPresent', 'Never']",
            message = "use Always, IfNotPresent or Never")
        @Nullable String imagePullPolicy,
    @JsonPropertyDescription(
            "Required. The version of Flink in the image: v1_20, v2_0, v2_1 or v2_2.")
        @Nullable String flinkVersion,
    @JsonPropertyDescription(
            "The service account of all pods. It needs no Kubernetes permissions. Defaults "
                + "to the pod template's, then to the one that Baton was installed with.")
        @Nullable String serviceAccount,
    @JsonPropertyDescription(
            "Flink options, flat, nested or mixed. Values may be text, numbers, booleans or"
                + " lists. They override the operator's defaults, and dedicated fields such as "
                + "job.parallelism override them.")
        @Nullable JsonNode flinkConfiguration,
    @JsonPropertyDescription(
            "Flink options whose values come from Secrets in this namespace. Only the pods "
                + "read the values; Baton never does.")
        @Nullable List<SecretOption> flinkConfigurationFrom,
    @JsonPropertyDescription(
            "A pod template (metadata and spec) for all pods. Flink runs in the container "
                + "named flink-main-container; any other container is a sidecar.")
        @Nullable JsonNode podTemplate,
    @JsonPropertyDescription("The JobManager.") @Nullable JobManagerSpec jobManager,
    @JsonPropertyDescription("The TaskManagers.") @Nullable TaskManagerSpec taskManager,
    @JsonPropertyDescription(
            "Set a different number to restart the job by its upgradeMode. Removing the "
                + "field restarts nothing.")
        @Min(-9e18)
        @Max(9e18)
        @Nullable Long restartNonce,
    @JsonPropertyDescription("Required. The job to run.") @Nullable JobSpec job,
    @JsonPropertyDescription("How a new version takes over from the running one.")
        @Nullable UpgradeSpec upgrade) {}
