package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far the deletion of old state has come. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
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
    @JsonPropertyDescription("Stands for what the last complete sweep was told to keep.")
        @Nullable String swept,
    @JsonPropertyDescription("The savepoints to be deleted that a checkpoint still refers to.")
        List<String> shared,
    @JsonPropertyDescription("When a sweep last left something because a checkpoint refers to it.")
        @SchemaFrom(type = String.class)
        @Nullable Instant sharedAt,
    @JsonPropertyDescription("Why the last sweep failed, and when it is tried again.")
        @Nullable RetryState failure,
    @JsonPropertyDescription("The state that specs have dropped, the oldest first.")
        List<DroppedState> givenUp) {
  public static final Retention NEW =
      new Retention(List.of(), 0, null, null, 0, null, null, List.of(), null, null, List.of());

  public Retention {
    directories = directories == null ? List.of() : List.copyOf(directories);
    shared = shared == null ? List.of() : List.copyOf(shared);
    givenUp = givenUp == null ? List.of() : List.copyOf(givenUp);
  }

  public Retention withGivenUp(List<DroppedState> givenUp) {
    return new Retention(
        directories,
        littered,
        null,
        null,
        sweeps,
        sweep,
        swept,
        shared,
        sharedAt,
        failure,
        givenUp);
  }

  public Retention withSweep(@Nullable Sweep sweep) {
    return new Retention(
        directories,
        littered,
        abandoned,
        abandonedAt,
        sweep == null ? sweeps : sweep.number(),
        sweep,
        swept,
        shared,
        sharedAt,
        failure,
        givenUp);
  }

  public Retention withResult(String swept, List<String> shared, @Nullable Instant sharedAt) {
    return new Retention(
        directories,
        littered,
        abandoned,
        abandonedAt,
        sweeps,
        sweep,
        swept,
        shared,
        sharedAt,
        null,
        givenUp);
  }

  public Retention withDirectories(List<String> directories) {
    return new Retention(
        directories,
        littered,
        abandoned,
        abandonedAt,
        sweeps,
        sweep,
        swept,
        shared,
        sharedAt,
        failure,
        givenUp);
  }

  public Retention withFailure(@Nullable RetryState failure) {
    return new Retention(
        directories,
        littered,
        abandoned,
        abandonedAt,
        sweeps,
        sweep,
        swept,
        shared,
        sharedAt,
        failure,
        givenUp);
  }

  public Retention withLittered(int littered) {
    return new Retention(
        directories,
        littered,
        abandoned,
        abandonedAt,
        sweeps,
        sweep,
        swept,
        shared,
        sharedAt,
        failure,
        givenUp);
  }
}
