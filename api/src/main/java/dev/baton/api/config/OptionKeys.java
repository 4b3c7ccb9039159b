package dev.baton.api.config;

/** The options that Baton itself reads, under their newest names. */
public final class OptionKeys {
  public static final String CHECKPOINT_DIRECTORY = "execution.checkpointing.dir";
  public static final String SAVEPOINT_DIRECTORY = "execution.checkpointing.savepoint-dir";
  public static final String CHECKPOINT_INTERVAL = "execution.checkpointing.interval";
  public static final String CHECKPOINT_TIMEOUT = "execution.checkpointing.timeout";
  public static final String IGNORE_UNCLAIMED_STATE =
      "execution.state-recovery.ignore-unclaimed-state";
  public static final String CLAIM_MODE = "execution.state-recovery.claim-mode";
  public static final String STATE_BACKEND = "state.backend.type";
  public static final String SLOTS = "taskmanager.numberOfTaskSlots";
  public static final String PARALLELISM = "parallelism.default";
  public static final String MAX_PARALLELISM = "pipeline.max-parallelism";
  public static final String PARALLELISM_OVERRIDES = "pipeline.jobvertex-parallelism-overrides";
  public static final String HEARTBEAT_TIMEOUT = "heartbeat.timeout";
  public static final String CANCELLATION_TIMEOUT = "task.cancellation.timeout";
  public static final String ENTRYPOINT = "kubernetes.entry.path";

  public static final String ROLLBACK = "kubernetes.operator.deployment.rollback.enabled";
  public static final String READINESS_TIMEOUT = "kubernetes.operator.deployment.readiness.timeout";
  public static final String SAVEPOINT_ON_DELETION =
      "kubernetes.operator.job.savepoint-on-deletion";
  public static final String RESTART_FAILED = "kubernetes.operator.job.restart.failed";
  public static final String SAVEPOINT_FORMAT = "kubernetes.operator.savepoint.format.type";
  public static final String MERGE_BY_NAME =
      "kubernetes.operator.pod-template.merge-arrays-by-name";

  private OptionKeys() {}
}
