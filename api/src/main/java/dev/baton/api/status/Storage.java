package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The directories that hold everything one attempt writes. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Storage(
    @JsonPropertyDescription("The directory of its checkpoints.")
        @Nullable String checkpointDirectory,
    @JsonPropertyDescription("The directory under which its savepoints go.")
        @Nullable String stopDirectory,
    @JsonPropertyDescription("The directory in which Flink records how a job ended.")
        @Nullable String archiveDirectory,
    @JsonPropertyDescription(
            "Whether its submitter left an attempt record in checkpointDirectory and stopDirectory.")
        boolean recorded,
    @JsonPropertyDescription(
            "The directories in which it was asked for a savepoint while it ran on.")
        List<String> savepointDirectories)
    implements StorageBuilder.With {
  public Storage {
    savepointDirectories =
        savepointDirectories == null ? List.of() : List.copyOf(savepointDirectories);
  }

  /** The storage of a run that has not been asked for a savepoint yet. */
  public static Storage of(
      @Nullable String checkpointDirectory,
      @Nullable String stopDirectory,
      @Nullable String archiveDirectory,
      boolean recorded) {
    return new Storage(checkpointDirectory, stopDirectory, archiveDirectory, recorded, List.of());
  }
}
