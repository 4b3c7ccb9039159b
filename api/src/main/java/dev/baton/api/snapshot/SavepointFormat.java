package dev.baton.api.snapshot;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The formats of a savepoint. */
public enum SavepointFormat {
  /** Restores on any state backend. */
  CANONICAL,
  /** Faster, and tied to the job's state backend. */
  NATIVE,
  /** For a savepoint that exists already. */
  @JsonEnumDefaultValue
  UNKNOWN
}
