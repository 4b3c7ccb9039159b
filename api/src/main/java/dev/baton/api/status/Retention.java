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

/** How far the deletion of old state has come. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Retention(
    @JsonPropertyDescription(
            "The directories under which this resource's attempts have kept state.")
        List<String> directories,
    @JsonPropertyDescription(
            "The last attempt that may have left checkpoints behind; 0 if none has.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int littered,
    @JsonPropertyDescription(
            "Checkpoints that a spec gave up, as release 0.1.0 recorded them. Baton moves them to givenUp.")
        @Nullable String abandoned,
    @JsonPropertyDescription("When they were given up.") @SchemaFrom(type = String.class)
        @Nullable Instant abandonedAt,
    @JsonPropertyDescription("The last number given to a sweep.") @Min(0) @Max(Integer.MAX_VALUE)
        int sweeps,
    @JsonPropertyDescription("The sweep that is under way.") @Nullable Sweep sweep,
    @JsonPropertyDescription("A hash of what the last complete sweep was told to keep.")
        @Nullable String swept,
    @JsonPropertyDescription("The savepoints to be deleted that a checkpoint still refers to.")
        List<String> shared,
    @JsonPropertyDescription("When a sweep last left something because a checkpoint refers to it.")
        @SchemaFrom(type = String.class)
        @Nullable Instant sharedAt,
    @JsonPropertyDescription("Why the last sweep failed, and when it is tried again.")
        @Nullable RetryState failure,
    @JsonPropertyDescription("The state that specs have dropped, the oldest first.")
        List<DroppedState> givenUp)
    implements RetentionBuilder.With {
  public static final Retention NEW = RetentionBuilder.builder().build();

  public Retention {
    directories = directories == null ? List.of() : List.copyOf(directories);
    shared = shared == null ? List.of() : List.copyOf(shared);
    givenUp = givenUp == null ? List.of() : List.copyOf(givenUp);
  }

  /** Replaces the dropped state, which includes what {@link #abandoned} recorded. */
  public Retention recordGivenUp(List<DroppedState> givenUp) {
    return with().givenUp(givenUp).abandoned(null).abandonedAt(null).build();
  }

  /** Records a sweep, and that its number is used. */
  public Retention recordSweep(Sweep sweep) {
    return with().sweep(sweep).sweeps(sweep.number()).build();
  }

  /** Records what a sweep that succeeded has left, and forgets earlier failures. */
  public Retention recordResult(String swept, List<String> shared, @Nullable Instant sharedAt) {
    return with().swept(swept).shared(shared).sharedAt(sharedAt).failure(null).build();
  }
}
