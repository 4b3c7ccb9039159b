package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** One entry of a ConfigMap in the resource's namespace. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ConfigMapKeyRef(
    @JsonPropertyDescription("Required. The name of a ConfigMap in this namespace.") @Required
        @Nullable String name,
    @JsonPropertyDescription("Required. The key in that ConfigMap.") @Required
        @Nullable String key) {}
