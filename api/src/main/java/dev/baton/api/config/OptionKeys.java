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
  public static final String HEARTBEAT_INTERVAL = "heartbeat.interval";
  public static final String HEARTBEAT_TIMEOUT = "heartbeat.timeout";
  public static final String CANCELLATION_TIMEOUT = "task.cancellation.timeout";
  public static final String ENTRYPOINT = "kubernetes.entry.path";
  public static final String SCHEDULER = "jobmanager.scheduler";
  public static final String SCHEDULER_MODE = "scheduler-mode";
  public static final String HA_TYPE = "high-availability.type";
  public static final String HA_DIRECTORY = "high-availability.storageDir";
  public static final String TLS = "security.ssl.enabled";
  public static final String INTERNAL_TLS = "security.ssl.internal.enabled";
  public static final String REST_TLS = "security.ssl.rest.enabled";
  public static final String REST_MUTUAL_TLS = "security.ssl.rest.authentication-enabled";
  public static final String REST_SERVICE_PREFIX = "kubernetes.rest-service.";
  public static final String OPERATOR_PREFIX = "kubernetes.operator.";

  public static final String ROLLBACK = "kubernetes.operator.deployment.rollback.enabled";
  public static final String READINESS_TIMEOUT = "kubernetes.operator.deployment.readiness.timeout";
  public static final String SAVEPOINT_ON_DELETION =
      "kubernetes.operator.job.savepoint-on-deletion";
  public static final String RESTART_FAILED = "kubernetes.operator.job.restart.failed";
  public static final String SAVEPOINT_FORMAT = "kubernetes.operator.savepoint.format.type";
  public static final String MERGE_BY_NAME =
      "kubernetes.operator.pod-template.merge-arrays-by-name";
  public static final String HEALTH_CHECK = "kubernetes.operator.cluster.health-check.enabled";
  public static final String RESTARTS_THRESHOLD =
      "kubernetes.operator.cluster.health-check.restarts.threshold";
  public static final String RESTARTS_WINDOW =
      "kubernetes.operator.cluster.health-check.restarts.window";
  public static final String CHECKPOINT_PROGRESS =
      "kubernetes.operator.cluster.health-check.checkpoint-progress.enabled";
  public static final String CHECKPOINT_PROGRESS_WINDOW =
      "kubernetes.operator.cluster.health-check.checkpoint-progress.window";
  public static final String JOB_MANAGER_RECOVERY =
      "kubernetes.operator.jm-deployment-recovery.enabled";
  public static final String STARTUP_PROBE =
      "kubernetes.operator.jm-deployment.startup.probe.enabled";
  public static final String SHUTDOWN_TTL = "kubernetes.operator.jm-deployment.shutdown-ttl";
  public static final String LAST_STATE_FALLBACK =
      "kubernetes.operator.job.upgrade.last-state-fallback.enabled";
  public static final String MAX_CHECKPOINT_AGE =
      "kubernetes.operator.job.upgrade.last-state.max.allowed.checkpoint.age";
  public static final String IN_PLACE_SCALING =
      "kubernetes.operator.job.upgrade.inplace-scaling.enabled";
  public static final String DRAIN_ON_DELETION =
      "kubernetes.operator.job.drain-on-savepoint-deletion";
  public static final String BLOCK_ON_SESSION_JOBS =
      "kubernetes.operator.session.deletion.block-on-session-jobs";
  public static final String BLOCK_ON_UNMANAGED_JOBS =
      "kubernetes.operator.session.deletion.block-on-unmanaged-jobs";
  public static final String ARTIFACT_HEADERS = "kubernetes.operator.user.artifacts.http.header";
  public static final String ARTIFACT_LIST = "user.artifacts.artifact-list";
  public static final String ARTIFACT_LIST_HEADERS = "user.artifacts.http-headers";

  public static final String SAVEPOINT_SCHEDULE = "kubernetes.operator.periodic.savepoint.interval";
  public static final String CHECKPOINT_SCHEDULE =
      "kubernetes.operator.periodic.checkpoint.interval";
  public static final String HISTORY_COUNT = "kubernetes.operator.savepoint.history.max.count";
  public static final String HISTORY_AGE = "kubernetes.operator.savepoint.history.max.age";
  public static final String HISTORY_CLEANUP = "kubernetes.operator.savepoint.cleanup.enabled";
  public static final String DISPOSE_ON_DELETE = "kubernetes.operator.savepoint.dispose-on-delete";
  public static final String CHECKPOINT_TYPE = "kubernetes.operator.checkpoint.type";
  public static final String SAVEPOINT_GRACE = "kubernetes.operator.savepoint.trigger.grace-period";
  public static final String CHECKPOINT_GRACE =
      "kubernetes.operator.checkpoint.trigger.grace-period";
  public static final String IGNORE_PENDING_SAVEPOINT =
      "kubernetes.operator.job.upgrade.ignore-pending-savepoint";

  private OptionKeys() {}
}
