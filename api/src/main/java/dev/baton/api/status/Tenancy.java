package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How a session job stands with its session. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Tenancy(
    @JsonPropertyDescription(
            "The session's cluster on which the job belongs; absent while there is none.")
        @Nullable Host host,
    @JsonPropertyDescription("Why the job could not move there, and when it is tried again.")
        @Nullable Setback moveFailure,
    @JsonPropertyDescription(
            "Since when a job that Flink never knew has had no submitter that could still send it.")
        @SchemaFrom(type = String.class)
        @Nullable Instant unsentSince) {
  public Tenancy withMoveFailure(@Nullable Setback moveFailure) {
    return new Tenancy(host, moveFailure, unsentSince);
  }

  public Tenancy withUnsentSince(@Nullable Instant unsentSince) {
    return new Tenancy(host, moveFailure, unsentSince);
  }
}
