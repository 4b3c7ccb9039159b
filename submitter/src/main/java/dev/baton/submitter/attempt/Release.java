package dev.baton.submitter.attempt;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** The operator's request to submit the job now, and the snapshot to restore it from. */
public final class Release {
  private final JsonNode request;

  public Release(JsonNode request) {
    this.request = request;
    // This throws for a malformed request, before that can change the phase.
    String unused = restorePath();
    ChangedQueryState unusedMode = changedQueryState();
  }

  public @Nullable String restorePath() {
    return Json.optionalText(request, "restorePath");
  }

  public boolean allowNonRestoredState() {
    return request.path("allowNonRestoredState").asBoolean();
  }

  public ChangedQueryState changedQueryState() {
    return ChangedQueryState.in(request);
  }

  /** The same release from a copy of the snapshot's metadata, whose files are not the job's own. */
  public Release fromCopy(String path) {
    return new Release(
        request.<ObjectNode>deepCopy().put("restorePath", path).put("leavesSnapshot", true));
  }

  /** Whether the snapshot belongs to a user, so that Flink must never delete it. */
  public boolean forbidsClaim() {
    return request.path("leavesSnapshot").asBoolean();
  }

  /** What the operator wants a successor of this resource to know. The submitter only stores it. */
  public @Nullable JsonNode lineage() {
    return request.get("lineage");
  }
}
