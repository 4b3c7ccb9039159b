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
 * Judges a job by its restarts and its checkpoints.
 *
 * @param checkpointWindow null if checkpoints are not judged
 */
record HealthCheck(int mostRestarts, Duration restartsWindow, @Nullable Duration checkpointWindow) {

  /**
   * What the check remembers between polls. An operator that restarts begins anew.
   *
   * @param restarts the job's count when the window began
   */
  record Pulse(Instant firstSeen, Instant windowBegan, @Nullable Long restarts) {}

  static @Nullable HealthCheck of(Policy.Health policy, Launch launch, FlinkOptions options) {
    if (!policy.checked()) {
      return null;
    }
    Duration interval = options.duration(OptionKeys.CHECKPOINT_INTERVAL).orElse(Duration.ZERO);
    Duration oneTry = Collections.max(List.of(interval, launch.checkpointTimeout()));
    int tolerated =
        options.integer("execution.checkpointing.tolerable-failed-checkpoints").orElse(0);
    boolean judged =
        policy.checkpointProgress() && launch.checkpointing() == Checkpointing.PERIODIC;
    return new HealthCheck(
        policy.restartsThreshold(),
        policy.restartsWindow(),
        judged
            ? policy
                .checkpointWindow()
                .orElseGet(
                    () ->
                        Duration.ofSeconds(
                            Math.min(oneTry.toSeconds(), Integer.MAX_VALUE)
                                * (Math.max(0, tolerated) + 2L)))
            : null);
  }

  Pulse next(@Nullable Pulse last, @Nullable Long restarts, Instant now) {
    if (last == null) {
      return new Pulse(now, now, restarts);
    }
    boolean anew = last.restarts() == null || now.isAfter(last.windowBegan().plus(restartsWindow));
    return anew ? new Pulse(last.firstSeen(), now, restarts) : last;
  }

  @Nullable String healthCheckFailure(
      Pulse pulse, @Nullable Long restarts, @Nullable Instant checkpointAt, Instant now) {
    if (restarts != null
        && pulse.restarts() != null
        && restarts - pulse.restarts() > mostRestarts) {
      return "it restarted more than "
          + mostRestarts
          + " times in "
          + restartsWindow.toSeconds()
          + " s";
    }
    Instant since =
        checkpointAt == null || checkpointAt.isBefore(pulse.firstSeen())
            ? pulse.firstSeen()
            : checkpointAt;
    return checkpointWindow != null && Duration.between(since, now).compareTo(checkpointWindow) > 0
        ? "it completed no checkpoint in " + checkpointWindow.toSeconds() + " s"
        : null;
  }
}
