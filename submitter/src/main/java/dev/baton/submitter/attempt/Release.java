package dev.baton.submitter.attempt;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The operator's order to submit the job. */
public final class Release {
  private final JsonNode order;

  public Release(JsonNode order) {
    this.order = order;
    // A malformed order is refused before it changes the phase.
    String unused = restorePath();
  }

  public @Nullable String restorePath() {
    return Json.optionalText(order, "restorePath");
  }

  public boolean allowNonRestoredState() {
    return order.path("allowNonRestoredState").asBoolean();
  }

  /** Whether the snapshot is someone's own, which the job must not claim. */
  public boolean leavesSnapshot() {
    return order.path("leavesSnapshot").asBoolean();
  }

  /** What the operator wants a successor of this resource to know. The submitter only stores it. */
  public @Nullable JsonNode lineage() {
    return order.get("lineage");
  }
}
