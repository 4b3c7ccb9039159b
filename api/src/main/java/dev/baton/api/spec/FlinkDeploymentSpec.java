package dev.baton.api.spec;

import static com.fasterxml.jackson.annotation.JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Flink cluster and its job. Without a job, it is a session cluster. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
// The API server reports a schema error before the webhook can list all problems, so the schema
// holds only rules whose message is enough by itself. A rule that reads oldSelf must hold for a
// spec that does not change.
@ValidationRule(
    value = "has(self.job) == has(oldSelf.job)",
    message =
        "spec.job cannot be removed or added, because a job and a session cluster cannot turn into"
            + " each other; to stop a job, set spec.job.state to suspended; to run one on a session"
            + " cluster, create a FlinkSessionJob")
@RecordBuilder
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
            "Required. The version of Flink in the image: v1_18 to v1_20, or v2_0 to v2_3.")
        @Nullable String flinkVersion,
    @JsonPropertyDescription(
            "The service account of all pods. Only high availability needs permissions. Defaults "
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
    @JsonPropertyDescription(
            "Set a different number to restart the job by its upgradeMode. Removing the "
                + "field restarts nothing.")
        @Min(-9e18)
        @Max(9e18)
        @Nullable Long restartNonce,
    @JsonPropertyDescription(
            "The job to run. Without one, this is a session cluster for FlinkSessionJobs.")
        @Nullable JobSpec job,
    // This must come after job: of two fields with @SpecReplicas, the CRD generator takes the
    // later.
    @JsonPropertyDescription("The TaskManagers.") @Nullable TaskManagerSpec taskManager,
    @JsonPropertyDescription("How a new version takes over from the running one.")
        @Nullable UpgradeSpec upgrade,
    @JsonPropertyDescription(
            "ConfigMaps and Secrets that the pods use. New data in one of them is an upgrade, which begins within about 15 s. It does not start a batch job over.")
        @Nullable UpgradeOnChange upgradeOnChange,
    @JsonPropertyDescription(
            "native or standalone, as in the Apache operator. Baton runs both alike: it "
                + "starts the pods itself.")
        @JsonFormat(with = READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
        @Nullable DeploymentMode mode,
    @JsonPropertyDescription(
            "Whole files for Flink's configuration directory, by name, such as "
                + "log4j-console.properties.")
        @Nullable Map<String, String> logConfiguration,
    @JsonPropertyDescription("An Ingress to Flink's web UI and REST API.")
        @Nullable IngressSpec ingress,
    @JsonPropertyDescription(
            "A PodDisruptionBudget for the JobManagers and TaskManagers. Without this field"
                + " there is none.")
        @Nullable DisruptionBudgetSpec podDisruptionBudget,
    @JsonPropertyDescription(
            "The pod that runs the job's main(), where it differs from the JobManager's.")
        @Nullable SubmitterSpec submitter,
    @JsonPropertyDescription(
            "For a session cluster: lets everyone who reaches its REST port submit, stop and cancel jobs, which run with its Secrets. Defaults to false, so that the port is read-only from the network.")
        @Nullable Boolean openToClients)
    implements FlinkDeploymentSpecBuilder.With {}
