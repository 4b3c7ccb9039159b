package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A size that has been found to be the largest of use, or the largest that fits. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record ScalingCeiling(
    @JsonPropertyDescription(
            "The vertex that it holds for; absent if it holds for the job's slots.")
        @Nullable String vertex,
    @JsonPropertyDescription("The parallelism, or the slots.") @Min(0) @Max(Integer.MAX_VALUE)
        int most,
    @JsonPropertyDescription("When a larger size may be tried again.")
        @SchemaFrom(type = String.class)
        Instant until,
    @JsonPropertyDescription("How it was found.") String cause) {}
