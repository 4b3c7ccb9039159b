package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The move of a job, or of a session, away from nodes that are being drained. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Drain(
    @JsonPropertyDescription("The cluster whose pods have to go.") @Min(0) @Max(Integer.MAX_VALUE)
        int cluster,
    @JsonPropertyDescription("The nodes of those pods.") List<String> nodes,
    @JsonPropertyDescription(
            "Whether the pods will be ended. A node that is only cordoned may keep them.")
        boolean certain,
    @JsonPropertyDescription(
            "Until when their eviction waits at most; absent while nobody asks for it.")
        @SchemaFrom(type = String.class)
        @Nullable Instant deadline,
    @JsonPropertyDescription(
            "Whether their eviction no longer waits, because the job cannot move in time.")
        boolean evictionsGoAhead,
    @JsonPropertyDescription("Why the last move failed, and when it is tried again.")
        @Nullable RetryState failure)
    implements DrainBuilder.With {
  public Drain {
    nodes = nodes == null ? List.of() : List.copyOf(nodes);
  }
}
