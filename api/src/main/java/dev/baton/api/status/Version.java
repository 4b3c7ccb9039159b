package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** What an attempt runs. A spec that asks for another version causes an upgrade. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Version(
    @JsonPropertyDescription("The hash of the parts of the spec that reach Flink.") String revision,
    @JsonPropertyDescription("The last restartNonce that was acted on.") @Min(-9e18) @Max(9e18)
        @Nullable Long restartNonce,
    @JsonPropertyDescription("The last job.savepointRedeployNonce that was acted on.")
        @Min(-9e18)
        @Max(9e18)
        @Nullable Long savepointRedeployNonce) {}
