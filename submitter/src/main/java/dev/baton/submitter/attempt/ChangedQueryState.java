package dev.baton.submitter.attempt;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/** What becomes of the state of a query's operators that now compute something else. */
public enum ChangedQueryState {
  REFUSE,
  /** It is dropped, and all other state goes to the operator that computes the same as before. */
  DROP,
  /** It is left to Flink, which gives it to whatever has the operator's id. */
  KEEP;

  /** Reads the field of a search or a release. */
  public static ChangedQueryState in(JsonNode request) {
    return valueOf(request.path("changedQueryState").asText(REFUSE.name()));
  }
}
