package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** The version that the spec names, which has failed and was undone. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Undone(
    @JsonPropertyDescription("The version, with its nonces as the spec has them.") Version version,
    @JsonPropertyDescription("Where it took its state from. With other state it is tried again.")
        Origin origin,
    @JsonPropertyDescription("How it failed.") String message,
    @JsonPropertyDescription(
            "A hash of its exception, to tell whether the old version fails alike.")
        @Nullable String cause,
    @JsonPropertyDescription(
            "Whether it only lost a pod or a process, which says nothing about the version.")
        boolean accident,
    @JsonPropertyDescription("How often it has been undone.") @Min(0) @Max(Integer.MAX_VALUE)
        int count,
    @JsonPropertyDescription("Whether it is tried again, because it does not seem to be at fault.")
        boolean retried)
    implements UndoneBuilder.With {}
