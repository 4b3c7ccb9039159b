package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

/** A PodDisruptionBudget for a cluster's pods. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DisruptionBudgetSpec(
    @JsonPropertyDescription(
            "How many pods may be evicted at a time: a number or a percentage, above zero "
                + "so that a node can always be drained. Defaults to 1.")
        @Nullable IntOrString maxUnavailable) {}
