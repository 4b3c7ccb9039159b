package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A failure that is retried with back-off, or waits for another spec. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RetryState(
    @JsonPropertyDescription("The generation of the spec at the time.") @Min(0) @Max(9e15)
        long generation,
    @JsonPropertyDescription("The failures in a row.") @Min(0) @Max(Integer.MAX_VALUE) int count,
    @JsonPropertyDescription("The reason of the last one, as in the conditions.") String reason,
    @JsonPropertyDescription("Its cause.") String message,
    @JsonPropertyDescription("When it is tried again; absent if only a change of the spec helps.")
        @SchemaFrom(type = String.class)
        @Nullable Instant retryAt) {
  /** This many failures in a row are unlikely to stop by themselves. */
  public static final int REPEATED = 3;
}
