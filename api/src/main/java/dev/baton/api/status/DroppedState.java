package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.time.Instant;
import java.util.List;

/**
 * Checkpoints with state that a spec has dropped. They are kept unless the spec sets a retention.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record DroppedState(
    @JsonPropertyDescription("The attempt whose state it was.") @Min(0) @Max(Integer.MAX_VALUE)
        int attempt,
    @JsonPropertyDescription("The checkpoints, or the directories that hold them.")
        List<String> paths,
    @JsonPropertyDescription("When it was given up.") @SchemaFrom(type = String.class) Instant at,
    @JsonPropertyDescription(
            "Whether all that earlier attempts have left stays too, because their entries no longer fit in this list.")
        boolean andEarlier) {
  public DroppedState {
    paths = paths == null ? List.of() : List.copyOf(paths);
  }
}
