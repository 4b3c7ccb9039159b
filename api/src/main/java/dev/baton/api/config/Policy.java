package dev.baton.api.config;

import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.JobState;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.spec.UpgradeSpec;
import dev.baton.api.spec.UpgradeStrategy;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a spec that tell the operator how to treat the job. Changing them restarts nothing.
 *
 * @param nativeSavepoints asked for, or forced by a state backend that has no canonical format
 * @param fenceTimeout how long a TaskManager that is cut off from its JobManager may go on running
 */
public record Policy(
    UpgradeMode upgradeMode,
    boolean suspended,
    @Nullable String initialSavepointPath,
    boolean allowNonRestoredState,
    RestartPolicy restartPolicy,
    LostNodePolicy lostNodePolicy,
    UpgradeStrategy strategy,
    Duration waitForRoom,
    boolean rollback,
    Duration readinessTimeout,
    boolean savepointOnDeletion,
    boolean nativeSavepoints,
    Duration checkpointTimeout,
    Duration fenceTimeout) {

  /** Longer than any real timeout, and short enough that no arithmetic on time overflows. */
  private static final Duration FOREVER = Duration.ofDays(36_500);

  /**
   * Reads the policy of any spec, valid or not: what is missing or does not parse takes its
   * default.
   */
  public static Policy of(FlinkDeploymentSpec spec, FlinkOptions options) {
    Optional<JobSpec> job = Optional.ofNullable(spec.job());
    Optional<UpgradeSpec> upgrade = Optional.ofNullable(spec.upgrade());
    return new Policy(
        job.map(JobSpec::upgradeMode).orElse(UpgradeMode.STATELESS),
        job.map(JobSpec::state).orElse(JobState.RUNNING) == JobState.SUSPENDED,
        job.map(JobSpec::initialSavepointPath).filter(path -> !path.isBlank()).orElse(null),
        job.map(JobSpec::allowNonRestoredState)
            .or(() -> options.flag(OptionKeys.IGNORE_UNCLAIMED_STATE))
            .orElse(false),
        job.map(JobSpec::restartPolicy)
            .orElse(
                options.flag(OptionKeys.RESTART_FAILED).orElse(true)
                    ? RestartPolicy.ON_FAILURE
                    : RestartPolicy.NEVER),
        job.map(JobSpec::lostNodePolicy).orElse(LostNodePolicy.REPLACE),
        upgrade.map(UpgradeSpec::strategy).orElse(UpgradeStrategy.AUTO),
        capped(
            upgrade.map(UpgradeSpec::waitForRoom).flatMap(Durations::parse), Duration.ofMinutes(2)),
        options.flag(OptionKeys.ROLLBACK).orElse(true),
        capped(options.duration(OptionKeys.READINESS_TIMEOUT), Duration.ofMinutes(5)),
        options.flag(OptionKeys.SAVEPOINT_ON_DELETION).orElse(false),
        options.get(OptionKeys.SAVEPOINT_FORMAT).orElse("").equalsIgnoreCase("native")
            || options
                .get(OptionKeys.STATE_BACKEND)
                .orElse("")
                .toLowerCase(Locale.ROOT)
                .contains("forst"),
        capped(options.duration(OptionKeys.CHECKPOINT_TIMEOUT), Duration.ofMinutes(10)),
        capped(options.duration(OptionKeys.HEARTBEAT_TIMEOUT), Duration.ofSeconds(50))
            .plus(
                capped(options.duration(OptionKeys.CANCELLATION_TIMEOUT), Duration.ofMinutes(3))));
  }

  private static Duration capped(Optional<Duration> given, Duration otherwise) {
    return given
        .map(duration -> duration.compareTo(FOREVER) > 0 ? FOREVER : duration)
        .orElse(otherwise);
  }
}
