package dev.baton.submitter.gate;

/** How far an attempt's job has come. It only moves forward. */
public enum Phase {
  BUILDING,
  HOLDING,
  SUBMITTING,
  SUBMITTED,
  FAILED
}
