package dev.baton.api.pod;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Someone's repeated request to evict a pod. The webhook notes it in a condition of that pod, where
 * the operator sees it.
 */
public record EvictionRequest(Instant first, Instant last) {
  private static final String CONDITION = "flink.baton.dev/EvictionRequested";

  /** A drain repeats its request every few seconds, and most of those need not be written. */
  private static final Duration PRECISION = Duration.ofSeconds(20);

  /** A request after a pause this long belongs to another drain, which gets its own time. */
  private static final Duration PAUSE = Duration.ofMinutes(10);

  public static Optional<EvictionRequest> of(Pod pod) {
    return pod.getStatus().getConditions().stream()
        .filter(
            each ->
                CONDITION.equals(each.getType())
                    && each.getLastTransitionTime() != null
                    && each.getLastProbeTime() != null)
        .findFirst()
        .map(
            each ->
                new EvictionRequest(
                    Instant.parse(each.getLastTransitionTime()),
                    Instant.parse(each.getLastProbeTime())));
  }

  /** What is to be noted when the eviction is asked for now. */
  public static EvictionRequest after(Optional<EvictionRequest> earlier, Instant now) {
    Instant second = now.truncatedTo(ChronoUnit.SECONDS);
    return earlier
        .filter(noted -> now.isBefore(noted.last.plus(PAUSE)))
        .map(
            noted ->
                now.isBefore(noted.last.plus(PRECISION))
                    ? noted
                    : new EvictionRequest(noted.first, second))
        .orElse(new EvictionRequest(second, second));
  }

  public PodCondition asCondition() {
    return new PodConditionBuilder()
        .withType(CONDITION)
        .withStatus("True")
        .withLastTransitionTime(first.toString())
        .withLastProbeTime(last.toString())
        .build();
  }
}
