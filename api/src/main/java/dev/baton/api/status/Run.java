package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An attempt whose job may have run. Before another follows, it must be certain that this job
 * cannot run any more, and its newest state must have been found.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Run(
    @JsonPropertyDescription("The attempt.") Attempt attempt,
    @JsonPropertyDescription("How it was released.") Launch launch,
    @JsonPropertyDescription("Where it writes its state.") Storage storage,
    @JsonPropertyDescription("How far it was seen to come.") Progress progress,
    @JsonPropertyDescription("The last request to stop it.") @Nullable Stop stop,
    @JsonPropertyDescription("How it ended.") @Nullable End end,
    @JsonPropertyDescription("The change of its parallelism that is under way.")
        @Nullable Rescale rescale)
    implements RunBuilder.With {
  /** Whether Flink has shown the job. */
  public boolean seen() {
    return progress.seenAt() != null;
  }

  /** Whether the job has completed a checkpoint or, if it takes none by itself, has run. */
  public boolean proven() {
    return progress.provenAt() != null;
  }

  /** Whether it has been asked to stop, and that request has neither failed nor been withdrawn. */
  public boolean stopping() {
    return stop != null && stop.underWay();
  }

  /** The same run, once it has the parallelism of another version. */
  public Run rescaledTo(Version version) {
    return with().attempt(attempt.withVersion(version)).rescale(null).build();
  }
}
