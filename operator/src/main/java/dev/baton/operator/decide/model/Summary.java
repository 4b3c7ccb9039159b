package dev.baton.operator.decide.model;

/** How a resource stands: its phase, and what its conditions say. */
public record Summary(Phase phase, Report report) {
  public static Summary of(Phase phase, Reason reason, String message) {
    return new Summary(phase, Report.of(reason, message));
  }
}
