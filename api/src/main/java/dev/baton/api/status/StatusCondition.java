package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;

/** A condition in the form that kubectl, Helm and Flux read. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record StatusCondition(
    @JsonPropertyDescription("Ready, Reconciling or Stalled.") String type,
    @JsonPropertyDescription("True or False.") String status,
    @JsonPropertyDescription(
            "The cause in one word. The troubleshooting page lists what to do for each.")
        String reason,
    @JsonPropertyDescription("The cause, and what can be done about it.") String message,
    @JsonPropertyDescription("The generation of the spec that this condition describes.")
        @Min(-1)
        @Max(9e15)
        long observedGeneration,
    @JsonPropertyDescription("When the status last changed.") @SchemaFrom(type = String.class)
        Instant lastTransitionTime) {

  public static final String READY = "Ready";
  public static final String RECONCILING = "Reconciling";
  public static final String STALLED = "Stalled";
}
