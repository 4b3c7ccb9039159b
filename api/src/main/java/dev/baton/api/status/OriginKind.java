package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The sources of state. */
public enum OriginKind {
  /** The newest state of the last attempt that may have run. */
  @JsonProperty("Newest")
  NEWEST,
  /** The same, or none if it cannot be used. */
  @JsonProperty("NewestIfReadable")
  NEWEST_IF_READABLE,
  /** The snapshot that the spec names. */
  @JsonProperty("Path")
  PATH,
  /** The newest state that an earlier resource of this name left in storage, or else the path. */
  @JsonProperty("Stored")
  STORED,
  /** No state. */
  @JsonProperty("Empty")
  EMPTY
}
