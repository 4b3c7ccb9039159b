package dev.baton.operator.decide.model;

import dev.baton.api.status.Candidate;
import org.jspecify.annotations.Nullable;

/** The state of the job that is being prepared, which status.candidate records. */
public enum CandidateState {
  NONE,
  /** It is starting, or is being checked against the old job's state. */
  UNCHECKED,
  /** It has passed every check, so the old job may be stopped for it. */
  CHECKED;

  public static CandidateState of(@Nullable Candidate candidate) {
    if (candidate == null) {
      return NONE;
    }
    return candidate.checkedAt() == null ? UNCHECKED : CHECKED;
  }
}
