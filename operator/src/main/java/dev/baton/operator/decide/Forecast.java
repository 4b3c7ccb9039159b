package dev.baton.operator.decide;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Origin;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the decision would make of a spec, if the job stays as its status shows it.
 *
 * @param origin where the job would take its state from, if it starts
 * @param because the fields that make the version differ from the one that runs
 */
public record Forecast(Effect effect, @Nullable Origin origin, List<String> because) {
  /** What happens to the job or, for a session, to its jobs. */
  public enum Effect {
    NOTHING,
    START,
    UPGRADE,
    RESCALE,
    SUSPEND,
    RESUME
  }

  public static Forecast of(
      Intent intent,
      FlinkDeploymentStatus status,
      Map<String, RevisionView> revisions,
      SessionRole sessionRole,
      Instant now) {
    Pass pass =
        new Pass(
            intent,
            status,
            new Observation(
                Map.of(),
                Map.of(),
                revisions,
                Observation.Leftovers.NONE,
                0,
                false,
                sessionRole,
                null),
            now);
    Version spec = Objects.requireNonNull(intent.spec(), "a valid spec");
    if (sessionRole instanceof SessionRole.SessionCluster) {
      Version served = status.session() == null ? null : status.session().served();
      if (served == null) {
        return plain(Effect.START);
      }
      Version version = Goals.inheritingNonces(spec, served);
      return version.equals(served)
          ? plain(Effect.NOTHING)
          : new Forecast(Effect.UPGRADE, null, Recording.changedFields(pass, served, version));
    }
    Run live = pass.live();
    if (pass.policy.suspended()) {
      return plain(live == null ? Effect.NOTHING : Effect.SUSPEND);
    }
    Goal.Start goal = Goals.asked(pass);
    if (goal == null) {
      return plain(Effect.NOTHING);
    }
    if (pass.current == null) {
      return new Forecast(Effect.START, goal.origin(), List.of());
    }
    List<String> because =
        Recording.changedFields(pass, pass.current.attempt().version(), goal.version());
    if (live != null && Rescaling.applies(pass, live, goal)) {
      return new Forecast(Effect.RESCALE, null, because);
    }
    return new Forecast(pass.suspended ? Effect.RESUME : Effect.UPGRADE, goal.origin(), because);
  }

  private static Forecast plain(Effect effect) {
    return new Forecast(effect, null, List.of());
  }
}
