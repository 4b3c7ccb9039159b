package dev.baton.operator.simulation;

import dev.baton.api.config.SharedMounts;
import dev.baton.operator.observation.RevisionView;
import java.util.List;

/**
 * What a revision really is, which the operator can only find out by trying it.
 *
 * @param code two revisions with the same code differ only in how they run
 * @param schema programs restore each other's state only if this is the same
 * @param volume what is mounted at the state directories, whose paths are always the same
 */
record Program(String revision, String code, Flaw flaw, Kind kind, int schema, Volume volume) {
  static final int SLOTS = 2;

  enum Flaw {
    NONE,
    BAD_IMAGE,
    TOO_BIG,
    JOB_MANAGER_CRASHES,
    MAIN_THROWS,
    MAIN_HANGS,
    TOO_FEW_SLOTS,
    FAILS_AT_START,
    CRASHES_AT_ONCE,
    CRASHES_AFTER_TWO_CHECKPOINTS,
    NEVER_SNAPSHOTS
  }

  enum Kind {
    STREAMING,
    WITHOUT_CHECKPOINT_INTERVAL,
    BOUNDED,
    BATCH
  }

  enum Volume {
    USUAL,
    OTHER,
    /** No state directory is configured. */
    NONE
  }

  Program(String revision, Flaw flaw, Kind kind, int schema, Volume volume) {
    this(revision, revision, flaw, kind, schema, volume);
  }

  /** As a submitter builds it for a spec that keeps state. */
  Program withDefaultCheckpoints() {
    return kind == Kind.WITHOUT_CHECKPOINT_INTERVAL && volume != Volume.NONE
        ? new Program(revision, code, flaw, Kind.STREAMING, schema, volume)
        : this;
  }

  RevisionView view() {
    return new RevisionView(
        SLOTS,
        volume == Volume.NONE ? null : Volumes.SAVEPOINTS,
        List.of("spec.image"),
        SLOTS,
        1,
        false,
        code,
        SharedMounts.UNKNOWN);
  }

  boolean sound() {
    return flaw == Flaw.NONE;
  }

  boolean periodic() {
    return kind == Kind.STREAMING || kind == Kind.BOUNDED;
  }

  /** What its pods see at a directory, even one that they were not configured with. */
  Volume mounted() {
    return volume == Volume.NONE ? Volume.USUAL : volume;
  }

  @Override
  public String toString() {
    return revision
        + "(code "
        + code
        + ", "
        + kind
        + ", flaw "
        + flaw
        + ", schema "
        + schema
        + ", "
        + volume
        + ")";
  }
}
