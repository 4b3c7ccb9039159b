package dev.baton.operator.observation;

import java.time.Instant;

/**
 * One failure that made Flink restart a job's tasks.
 *
 * @param at by the JobManager's clock
 * @param cause the root cause, without secrets
 */
public record TaskFailure(Instant at, Kind kind, String cause) {
  /** What its exceptions say about whether it will pass. */
  public enum Kind {
    /**
     * The code does not fit the state or its own libraries, so every restart fails the same way.
     */
    PERMANENT,
    /** The storage, the network or a pod has failed, which is none of the code's doing. */
    SURROUNDINGS,
    /** Nothing but a repeat can tell. */
    OTHER
  }
}
