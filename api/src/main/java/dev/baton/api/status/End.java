package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record End(
    @JsonPropertyDescription(
            "Stopped (as Baton asked), Cancelled (by someone else), Finished, Failed or Lost.")
        Outcome outcome,
    @JsonPropertyDescription("What happened.") String message,
    @JsonPropertyDescription("When Baton learned of it.") @SchemaFrom(type = String.class)
        Instant at,
    @JsonPropertyDescription("The generation of the spec at that time.") @Min(0) @Max(9e15)
        long generation,
    @JsonPropertyDescription("The savepoint that it stopped with.") @Nullable String savepoint,
    @JsonPropertyDescription("Whether it is certain that the attempt cannot run any more.")
        boolean fenced)
    implements EndBuilder.With {}
