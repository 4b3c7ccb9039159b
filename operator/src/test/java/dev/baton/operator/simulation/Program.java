package dev.baton.operator.simulation;

/**
 * What a revision really is, which the operator can only find out by trying it.
 *
 * @param code two revisions with the same code differ only in how they run
 * @param schema programs restore each other's state only if this is the same
 * @param volume what is mounted at the state directories, whose paths are always the same
 * @param claims whether its job takes over the snapshot that it starts from
 */
record Program(
    String name,
    String code,
    Flaw flaw,
    Kind kind,
    int schema,
    Volume volume,
    boolean claims,
    int taskManagers) {
  /** The slots of one TaskManager. */
  static final int SLOTS = 2;

  enum Flaw {
    NONE,
    BAD_IMAGE,
    TOO_BIG,
    JOB_MANAGER_CRASHES,
    MAIN_THROWS,
    MAIN_HANGS,
    TOO_FEW_SLOTS,
    FAILS_ITS_WARM_UP,
    FAILS_AT_START,
    /** Flink restarts it for ever, with an exception that cannot pass. */
    LACKS_A_CLASS,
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

  Program(String name, Flaw flaw, Kind kind, int schema, Volume volume) {
    this(name, name, flaw, kind, schema, volume, false, 1);
  }

  /** Differs between two programs exactly if their revision ids do. */
  String revision() {
    return name + (claims ? "c" : "") + (taskManagers > 1 ? "x" + taskManagers : "");
  }

  Program named(String other) {
    return new Program(other, code, flaw, kind, schema, volume, claims, taskManagers);
  }

  Program with(boolean claiming, int size) {
    return new Program(name, code, flaw, kind, schema, volume, claiming, size);
  }

  int parallelism() {
    return SLOTS * taskManagers;
  }

  /** As a submitter builds it for a spec that keeps state. */
  Program withDefaultCheckpoints() {
    return kind == Kind.WITHOUT_CHECKPOINT_INTERVAL && volume != Volume.NONE
        ? new Program(name, code, flaw, Kind.STREAMING, schema, volume, claims, taskManagers)
        : this;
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
    return revision()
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
