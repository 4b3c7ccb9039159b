package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The pod that runs the job's {@code main()}, where it differs from the JobManager's. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SubmitterSpec(
    @JsonPropertyDescription(
            "The CPU and memory of the submitter. Each defaults to the JobManager's.")
        @Nullable ResourceSpec resource,
    @JsonPropertyDescription(
            "Kubernetes' requests and limits. CPU and memory are the request, or else the "
                + "limit; memory is read as in resource, so 2048m is 2Gi. Anything else, such as "
                + "a GPU, goes to the main container. If not empty, resource is ignored.")
        @Nullable JsonNode resources,
    @JsonPropertyDescription("Laid over the JobManager's pod template. Lists merge by name.")
        @Nullable JsonNode podTemplate,
    @JsonPropertyDescription(
            "Keeps a streaming job's main() running after execute(). Defaults to false: the"
                + " submitter ends once the job is submitted.")
        @Nullable Boolean keepAlive)
    implements ProcessSpec {}
