package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** The JobManager's size and pod. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobManagerSpec(
    @JsonPropertyDescription("The CPU and memory of the JobManager.")
        @Nullable ResourceSpec resource,
    @JsonPropertyDescription(
            "The number of JobManagers. Defaults to 1. More are standbys, and need Flink's high availability.")
        @Min(1)
        @Max(32768)
        @Nullable Integer replicas,
    @JsonPropertyDescription(
            "Laid over spec.podTemplate for the JobManager, and for the submitter, which "
                + "runs the job's main().")
        @Nullable JsonNode podTemplate,
    @JsonPropertyDescription(
            "Kubernetes' requests and limits. CPU and memory are the request, or else the "
                + "limit; memory is read as in resource, so 2048m is 2Gi. Anything else, such as "
                + "a GPU, goes to the main container. If not empty, resource is ignored.")
        @Nullable JsonNode resources,
    @JsonPropertyDescription(
            "A list of PersistentVolumeClaims, each with metadata.name and a spec. Every "
                + "JobManager gets one of each, which the pod template mounts by that name. They "
                + "live as long as their cluster.")
        @Nullable JsonNode volumeClaimTemplates)
    implements ProcessSpec {}
