package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Why an attempt was made. */
public enum Purpose {
  /** The first run. */
  @JsonProperty("Start")
  START,
  /** The spec asks for another version. */
  @JsonProperty("Upgrade")
  UPGRADE,
  /** The spec gives up the newest state for initialSavepointPath. */
  @JsonProperty("Redeploy")
  REDEPLOY,
  /** The job was suspended. */
  @JsonProperty("Resume")
  RESUME,
  /** The job ended or was lost without being asked to. */
  @JsonProperty("Recovery")
  RECOVERY,
  /** A new version could not be proven. */
  @JsonProperty("Rollback")
  ROLLBACK,
  /** The job leaves a node that is being drained, or follows its session to another cluster. */
  @JsonProperty("Move")
  MOVE,
  /** The autoscaler gives the job another size. */
  @JsonProperty("Rescale")
  RESCALE,

  /** A proven version kept failing, so the code before it goes on from its newest state. */
  @JsonProperty("Revert")
  REVERT,
  /** The spec is only checked, and the job is never released. */
  @JsonProperty("Check")
  CHECK;

  /** Whether it brings back the version before one that has failed. */
  public boolean undoes() {
    return this == ROLLBACK || this == REVERT;
  }

  /** Whether it only takes the version that runs, with its state, to other pods. */
  public boolean relocates() {
    return this == MOVE || this == RESCALE;
  }
}
