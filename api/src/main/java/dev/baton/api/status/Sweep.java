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

/**
 * One run of the sweeper, the Job that deletes old state. It is recorded before that Job is
 * created.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record Sweep(
    @JsonPropertyDescription("The number in the name of its Job.") @Min(0) @Max(Integer.MAX_VALUE)
        int number,
    @JsonPropertyDescription("The revision whose image and credentials it runs with.")
        String revision,
    @JsonPropertyDescription("When it was recorded.") @SchemaFrom(type = String.class)
        Instant since,
    @JsonPropertyDescription(
            "It leaves alone what attempts with this number or a lower one have left behind.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int above,
    @JsonPropertyDescription("It deletes what attempts with lower numbers have left behind.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int below,
    @JsonPropertyDescription("Where those attempts' directories are.") List<String> directories,
    @JsonPropertyDescription(
            "The snapshots and checkpoint directories that stay, with all that they refer to.")
        List<String> keep,
    @JsonPropertyDescription("One of those directories, in which it must find a checkpoint.")
        @Nullable String witness,
    @JsonPropertyDescription("The savepoints that it deletes; once it is over, those that it did.")
        List<String> dispose,
    @JsonPropertyDescription("Whether it has ended or been called off, so that its pod is to go.")
        boolean over)
    implements SweepBuilder.With {
  public Sweep {
    directories = directories == null ? List.of() : List.copyOf(directories);
    keep = keep == null ? List.of() : List.copyOf(keep);
    dispose = dispose == null ? List.of() : List.copyOf(dispose);
  }

  public Sweep ended(List<String> disposed) {
    return with().dispose(disposed).over(true).build();
  }
}
