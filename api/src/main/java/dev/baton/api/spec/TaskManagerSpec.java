package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** The TaskManagers' size, number and pod. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record TaskManagerSpec(
    @JsonPropertyDescription("The CPU and memory of each TaskManager.")
        @Nullable ResourceSpec resource,
    @JsonPropertyDescription(
            "The number of TaskManagers. When set, the parallelism is this times "
                + "taskmanager.numberOfTaskSlots and job.parallelism is ignored. Defaults to as "
                + "many as the parallelism needs.")
        @Min(1)
        @Max(32768)
        @SpecReplicas
        @Nullable Integer replicas,
    @JsonPropertyDescription("Laid over spec.podTemplate for the TaskManagers.")
        @Nullable JsonNode podTemplate,
    @JsonPropertyDescription(
            "Kubernetes' requests and limits. CPU and memory are the request, or else the "
                + "limit; memory is read as in resource, so 2048m is 2Gi. Anything else, such as "
                + "a GPU, goes to the main container. If not empty, resource is ignored.")
        @Nullable JsonNode resources,
    @JsonPropertyDescription(
            "A list of PersistentVolumeClaims, each with metadata.name and a spec. Every "
                + "TaskManager gets one of each, which the pod template mounts by that name. They"
                + " live as long as their cluster.")
        @Nullable JsonNode volumeClaimTemplates)
    implements ProcessSpec, TaskManagerSpecBuilder.With {}
