package dev.baton.submitter.open;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What came of opening a job's operators, in sentences for users. */
public final class OpenReport {
  private final int opened;
  private final List<String> failures;
  private final List<String> untried;

  OpenReport(int opened, List<String> failures, List<String> untried) {
    this.opened = opened;
    this.failures = Collections.unmodifiableList(new ArrayList<>(failures));
    this.untried = Collections.unmodifiableList(new ArrayList<>(untried));
  }

  /** How many operators have opened. */
  public int opened() {
    return opened;
  }

  /** The operators that have failed, or that should have been tried and could not be. */
  public List<String> failures() {
    return failures;
  }

  /** The operators and the states that this check says nothing about. */
  public List<String> untried() {
    return untried;
  }
}
