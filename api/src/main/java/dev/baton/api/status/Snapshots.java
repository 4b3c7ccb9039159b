package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The snapshots that a job is asked for. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Snapshots(
    @JsonPropertyDescription(
            "The nonces, annotation and schedules, as far as they have been acted on.")
        Requests requests,
    @JsonPropertyDescription("The last number given to a FlinkStateSnapshot that Baton makes.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int serial,
    @JsonPropertyDescription("The FlinkStateSnapshots that Baton is making.")
        List<Listing> unlisted,
    @JsonPropertyDescription("The one snapshot that is being taken.") @Nullable Take take) {
  public Snapshots {
    unlisted = unlisted == null ? List.of() : List.copyOf(unlisted);
  }

  public Snapshots withRequests(Requests requests) {
    return new Snapshots(requests, serial, unlisted, take);
  }

  public Snapshots withUnlisted(List<Listing> unlisted) {
    return new Snapshots(requests, serial, unlisted, take);
  }

  public Snapshots withTake(@Nullable Take take) {
    return new Snapshots(requests, serial, unlisted, take);
  }
}
