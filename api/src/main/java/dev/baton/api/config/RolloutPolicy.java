package dev.baton.api.config;

import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.spec.Promotion;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a new version is checked, let through and watched.
 *
 * @param watchPeriod zero if a new version is not watched after its first checkpoint
 * @param checkAgainst the resource whose state this one is only checked against
 * @param checkOpensOperators whether that check opens the stateful operators too
 */
public record RolloutPolicy(
    ChangedQueryState changedQueryState,
    Promotion promotion,
    @Nullable String promotedRevision,
    Duration watchPeriod,
    @Nullable String checkAgainst,
    boolean checkOpensOperators) {
  static RolloutPolicy of(FlinkOptions settings) {
    return new RolloutPolicy(
        PolicySettings.choice(settings, PolicySettings.CHANGED_QUERY_STATE, ChangedQueryState.class)
            .orElse(ChangedQueryState.REFUSE),
        PolicySettings.choice(settings, PolicySettings.PROMOTION, Promotion.class)
            .orElse(Promotion.AUTOMATIC),
        settings.get(PolicySettings.PROMOTED_REVISION).map(String::strip).orElse(null),
        Policy.duration(settings, PolicySettings.WATCH_PERIOD).orElse(Duration.ofMinutes(10)),
        settings.get(PolicySettings.CHECK_AGAINST).orElse(null),
        settings.flag(PolicySettings.CHECK_OPENS_OPERATORS).orElse(false));
  }
}
