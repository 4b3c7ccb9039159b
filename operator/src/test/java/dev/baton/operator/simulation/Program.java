package dev.baton.operator.simulation;

/**
 * What a revision really is, which the operator can only find out by trying it.
 *
 * @param schema programs restore each other's state only if this is the same
 * @param volume what is mounted at the state directories, whose paths are always the same
 */
record Program(String revision, Flaw flaw, Kind kind, int schema, Volume volume) {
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
    return revision + "(" + kind + ", flaw " + flaw + ", schema " + schema + ", " + volume + ")";
  }
}
