package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** A value that a SQL script refers to by name. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SqlVariable(
    @JsonPropertyDescription("Required. The name, which the script writes as ${name}.") @Required
        @Nullable String name,
    @JsonPropertyDescription("The value. Give this or secretKeyRef.") @Nullable String value,
    @JsonPropertyDescription("Where the value is. Only the pods read it; Baton never does.")
        @Nullable SecretKeyRef secretKeyRef) {}
