package dev.baton.operator.decide.session;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.hosting.Drains;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Keep;
import dev.baton.operator.decide.model.Goal.Serve;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Versions;
import dev.baton.operator.observation.RevisionView;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Chooses the version that a session's jobs should run on, and whether that needs a new cluster.
 */
public final class SessionGoals {
  private SessionGoals() {}

  public static Goal choose(Draft draft) {
    Goal goal = wantedVersion(draft).map(version -> goalFor(draft, version)).orElse(new Keep());
    // An upgrade leaves the nodes too, and so comes first unless it has failed.
    boolean upgrades = goal instanceof StartCluster && draft.failures().upgrade() == null;
    return upgrades ? goal : move(draft).orElse(goal);
  }

  /**
   * The new cluster that would take the session off nodes that are being drained, if one is due.
   */
  public static Optional<Goal> move(Draft draft) {

    List<OpenCluster> open = draft.session().open();
    return open.size() == 1
            && draft.hasRevision(open.get(0).version())
            && Drains.moveIsDue(draft, open.get(0).number())
        ? Optional.of(new StartCluster(open.get(0).version(), false, true))
        : Optional.empty();
  }

  /**
   * The serving cluster, if the version only gives it more TaskManagers. That disturbs no job.
   * Fewer TaskManagers need a new cluster, since the move checks that every job still fits.
   */
  public static Optional<OpenCluster> clusterThatCanGrow(Draft draft, Version version) {
    return draft.session().serving().filter(serving -> canGrow(draft, serving, version));
  }

  private static Goal goalFor(Draft draft, Version version) {
    return draft
            .session()
            .openWith(version)
            .or(() -> clusterThatCanGrow(draft, version))
            .isPresent()
        ? new Serve(version)
        : new StartCluster(version, draft.session().isRecoveredBy(version), false);
  }

  /** The spec's version, unless the jobs are down and that version has failed to come up. */
  private static Optional<Version> wantedVersion(Draft draft) {
    Version served = draft.session().served();
    Optional<Version> requested =
        Optional.ofNullable(draft.intent().spec())
            .map(spec -> served == null ? spec : Versions.inheritingNonces(spec, served));
    RetryState failure = draft.failures().upgrade();
    if (requested.isPresent() && failure == null) {
      return requested;
    }
    Instant retryAt = failure == null ? null : failure.retryAt();
    if (draft.session().open().isEmpty() && served != null && draft.hasRevision(served)) {
      NewCluster next = draft.session().next();
      boolean repairing = next.exists() && next.goal().repairs() && !next.isBlocked();
      boolean retryIsDue =
          retryAt != null
              && draft.reached(retryAt)
              && !repairing
              && (Retries.keepsFailing(draft) || next.exists());
      return retryIsDue ? requested : Optional.of(served);
    }
    return retryAt == null ? Optional.empty() : requested;
  }

  private static boolean canGrow(Draft draft, OpenCluster serving, Version version) {
    RevisionView revision = draft.revision(version);
    Cluster cluster = draft.clusters().find(serving.number()).orElse(null);
    return revision != null
        && cluster != null
        && serving.version().equals(draft.session().served())
        && Objects.equals(version.restartNonce(), serving.version().restartNonce())
        && revision.changedFields().equals(List.of("spec.taskManager.replicas"))
        && (revision.onDemand()
            || revision.taskManagers() >= Objects.requireNonNullElse(cluster.taskManagers(), 1));
  }
}
