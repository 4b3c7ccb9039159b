package dev.baton.operator.decide.restore;

import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.Verdict;

/** What a search for the candidate's state has come to. */
public sealed interface SearchResult {
  /** The state is known, and the candidate can restore it. */
  record Located(RestorePoint point) implements SearchResult {
    @Override
    public Verdict verdict() {
      return Verdict.done();
    }
  }

  /** The answer is outstanding, or it shows that the candidate must not start. */
  record Unresolved(Verdict verdict) implements SearchResult {}

  Verdict verdict();

  /** The candidate starts with no state. */
  static SearchResult empty() {
    return new Located(RestorePoint.EMPTY);
  }

  default boolean isEmpty() {
    return equals(empty());
  }
}
