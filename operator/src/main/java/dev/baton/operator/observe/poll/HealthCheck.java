package dev.baton.operator.observe.poll;

import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Launch;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells from its restarts and its checkpoints whether a job is unhealthy.
 *
 * @param checkpointWindow null if checkpoints are not checked
 */
record HealthCheck(int mostRestarts, Duration restartsWindow, @Nullable Duration checkpointWindow) {

  /**
   * What the check remembers between polls. It is lost when the operator restarts.
   *
   * @param restarts the job's count when the window began
   */
  record Window(Instant firstSeen, Instant windowBegan, @Nullable Long restarts) {}

  static @Nullable HealthCheck of(Policy.Health policy, Launch launch, FlinkOptions options) {
    if (!policy.checked()) {
      return null;
    }
    Duration interval = options.duration(OptionKeys.CHECKPOINT_INTERVAL).orElse(Duration.ZERO);
    Duration oneTry = Collections.max(List.of(interval, launch.checkpointTimeout()));
    int tolerated =
        options.integer("execution.checkpointing.tolerable-failed-checkpoints").orElse(0);
    boolean checksProgress =
        policy.checkpointProgress() && launch.checkpointing() == Checkpointing.PERIODIC;
    return new HealthCheck(
        policy.restartsThreshold(),
        policy.restartsWindow(),
        checksProgress
            ? policy
                .checkpointWindow()
                .orElseGet(
                    () ->
                        Duration.ofSeconds(
                            Math.min(oneTry.toSeconds(), Integer.MAX_VALUE)
                                * (Math.max(0, tolerated) + 2L)))
            : null);
  }

  Window next(@Nullable Window last, @Nullable Long restarts, Instant now) {
    if (last == null) {
      return new Window(now, now, restarts);
    }
    boolean expired =
        last.restarts() == null || now.isAfter(last.windowBegan().plus(restartsWindow));
    return expired ? new Window(last.firstSeen(), now, restarts) : last;
  }

  @Nullable String healthCheckFailure(
      Window window, @Nullable Long restarts, @Nullable Instant checkpointAt, Instant now) {
    if (restarts != null
        && window.restarts() != null
        && restarts - window.restarts() > mostRestarts) {
      return "it restarted more than "
          + mostRestarts
          + " times in "
          + restartsWindow.toSeconds()
          + " s";
    }
    Instant since =
        checkpointAt == null || checkpointAt.isBefore(window.firstSeen())
            ? window.firstSeen()
            : checkpointAt;
    return checkpointWindow != null && Duration.between(since, now).compareTo(checkpointWindow) > 0
        ? "it completed no checkpoint in " + checkpointWindow.toSeconds() + " s"
        : null;
  }
}
