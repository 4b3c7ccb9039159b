package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** A Flink option whose value is kept in a Secret. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SecretOption(
    @JsonPropertyDescription("Required. The name of the Flink option, such as s3.secret-key.")
        @Required
        @Nullable String option,
    @JsonPropertyDescription("Required. Where the value is.") @Required
        @Nullable SecretKeyRef secretKeyRef) {}
