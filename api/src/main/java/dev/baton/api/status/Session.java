package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clusters of a session: which are up, which serves, and which is starting. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Session(
    @JsonPropertyDescription("The clusters that have come up and may hold jobs, the oldest first.")
        List<OpenCluster> open,
    @JsonPropertyDescription(
            "The number of the open cluster on which all jobs belong. While it is absent, they stop with their state and wait.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer serving,
    @JsonPropertyDescription("The cluster that is coming up.") @Nullable NextCluster next,
    @JsonPropertyDescription("The last version that served, which a recovery returns to.")
        @Nullable Version served) {
  public static final Session NEW = new Session(List.of(), null, null, null);

  public Session {
    open = open == null ? List.of() : List.copyOf(open);
  }
}
