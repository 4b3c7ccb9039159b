package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.baton.api.spec.ChangedQueryState;
import org.jspecify.annotations.Nullable;

/** Where an attempt is to take its state from. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Origin(
    @JsonPropertyDescription(
            "Newest, NewestIfReadable (the recovery of a stateless job), Path, Stored (what an earlier resource of this name left) or Empty.")
        OriginKind kind,
    @JsonPropertyDescription(
            "The snapshot, for the kind Path; for Stored, the one to take if storage has none.")
        @Nullable String path,
    @JsonPropertyDescription("Whether state that matches no operator may be dropped.")
        boolean allowNonRestoredState,
    @JsonPropertyDescription(
            "What becomes of the state of a query's changed operators; absent for Refuse.")
        @Nullable ChangedQueryState changedQueryState) {
  /** An origin that a changed query is refused. */
  public Origin(OriginKind kind, @Nullable String path, boolean allowNonRestoredState) {
    this(kind, path, allowNonRestoredState, null);
  }

  public Origin forChangedQuery(@Nullable ChangedQueryState state) {
    return new Origin(
        kind, path, allowNonRestoredState, state == ChangedQueryState.REFUSE ? null : state);
  }
}
