package dev.baton.api.status;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How long the steps of one attempt took, as the operator saw them.
 *
 * <p>Each step lasts until:
 *
 * <ul>
 *   <li>{@code prepare}: main() has built the job.
 *   <li>{@code check}: The old job is told to stop.
 *   <li>{@code stop}: It is known to have ended.
 *   <li>{@code locate}: The new job is released.
 *   <li>{@code start}: All its tasks run.
 *   <li>{@code prove}: It has completed a checkpoint.
 * </ul>
 *
 * <p>A recovery's downtime counts from when the loss was noticed. An undo's counts from the old
 * job's stop, or from the first failure of the version that is undone, until a version works.
 *
 * @param steps in their order, without those that had nothing to do or are not over
 * @param downtime from the old job's stop or loss until the new one's tasks were seen running. The
 *     operator learns of both late, so for an upgrade it is an upper bound.
 */
public record Timeline(Map<String, Duration> steps, Optional<Duration> downtime) {
  public static final List<String> STEPS =
      List.of("prepare", "check", "stop", "locate", "start", "prove");

  public static Timeline of(Run run) {
    StepTimes before = run.launch().steps();
    if (before == null) {
      return new Timeline(Map.of(), Optional.empty());
    }
    Instant releasedAt = run.launch().releasedAt();
    Instant runningAt = run.progress().runningAt();
    // In a recovery the old job was down before the new one was built, so there is no check and no
    // stop.
    boolean handover =
        before.builtAt() != null
            && before.downAt() != null
            && !before.downAt().isBefore(before.builtAt());
    Map<String, Duration> steps = new LinkedHashMap<>();
    between(before.beganAt(), before.builtAt()).ifPresent(took -> steps.put("prepare", took));
    if (handover) {
      between(before.builtAt(), before.downAt()).ifPresent(took -> steps.put("check", took));
      between(before.downAt(), before.endedAt()).ifPresent(took -> steps.put("stop", took));
    }
    between(handover ? before.endedAt() : before.builtAt(), releasedAt)
        .ifPresent(took -> steps.put("locate", took));
    between(releasedAt, runningAt).ifPresent(took -> steps.put("start", took));
    between(runningAt, run.progress().provenAt()).ifPresent(took -> steps.put("prove", took));
    return new Timeline(Collections.unmodifiableMap(steps), between(before.downAt(), runningAt));
  }

  private static Optional<Duration> between(@Nullable Instant from, @Nullable Instant to) {
    return from == null || to == null || to.isBefore(from)
        ? Optional.empty()
        : Optional.of(Duration.between(from, to));
  }
}
