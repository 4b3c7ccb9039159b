package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;

/** One cluster of a session, as its jobs refer to it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record SessionClusterRef(
    @JsonPropertyDescription("The UID of the session's FlinkDeployment.") String uid,
    @JsonPropertyDescription("The cluster's number in the session.") @Min(0) @Max(Integer.MAX_VALUE)
        int cluster,
    @JsonPropertyDescription("The revision of the session that the cluster runs.")
        String revision) {}
