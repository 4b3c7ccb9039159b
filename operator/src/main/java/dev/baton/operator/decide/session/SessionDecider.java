package dev.baton.operator.decide.session;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Session;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Retries;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.model.Versions;
import dev.baton.operator.decide.status.Decisions;
import dev.baton.operator.decide.status.StandingFailures;
import dev.baton.operator.observation.RevisionView;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Decides for a session cluster. It only says which cluster serves and when one may go. Each job
 * then moves by its own life cycle, and takes its own state along.
 */
public final class SessionDecider {
  private final Draft draft;
  private final SessionClusters session;

  private SessionDecider(Draft draft) {
    this.draft = draft;
    this.session = SessionClusters.track(draft);
  }

  public static Decision decide(Draft draft) {
    return new SessionDecider(draft).maintain();
  }

  private Decision maintain() {
    Session stored = Objects.requireNonNullElse(draft.stored().session(), Session.NEW);
    if (session.open().stream().anyMatch(session::tooEarlyToJudge)
        && session.open().equals(stored.open())) {
      return Decisions.unchanged(draft);
    }
    Optional<Version> wanted = wantedVersion();
    Verdict verdict;
    if (wanted.isPresent()) {
      verdict = bringUp(wanted.get());
    } else {
      session.dropNext();
      verdict = Verdict.done();
    }
    NextCluster next = session.next();
    if (next != null && next.recreate()) {
      session.stopServing();
    } else if (session.serving().isEmpty() && !session.open().isEmpty()) {
      session.serveFrom(session.open().get(0));
    }
    session.closeVacated();
    session.store();
    LostNodes.forceOutPods(draft);
    Summary summary =
        verdict instanceof Verdict.Wait wait
            ? wait.summary(Phase.PREPARING)
            : SessionSummary.of(draft, session, wanted);
    return Decisions.of(draft, StandingFailures.rank(draft, summary), Children.MAINTAIN);
  }

  /** Lets an open cluster of that version serve, and starts one if there is none. */
  private Verdict bringUp(Version wanted) {
    session.serving().ifPresent(serving -> growInPlace(serving, wanted));
    Optional<OpenCluster> match =
        session.open().stream().filter(cluster -> cluster.version().equals(wanted)).findFirst();
    if (match.isPresent()) {
      session.dropNext();
      session.serveFrom(match.get());
      draft.clearUpgradeFailure();
      return Verdict.done();
    }
    NextCluster next = session.next();
    if (next != null && !next.version().equals(wanted)) {
      session.dropNext();
    }
    return new SessionStartUp(draft, session, wanted).advance();
  }

  /** The spec's version, unless the jobs are down and that version has failed to come up. */
  private Optional<Version> wantedVersion() {
    Version served = session.served();
    Optional<Version> requested =
        Optional.ofNullable(draft.intent().spec())
            .map(spec -> served == null ? spec : Versions.inheritingNonces(spec, served));
    RetryState failure = draft.upgradeFailure();
    if (requested.isPresent() && failure == null) {
      return requested;
    }
    Instant retryAt = failure == null ? null : failure.retryAt();
    if (session.open().isEmpty() && served != null && draft.revision(served) != null) {
      NextCluster next = session.next();
      boolean repairing = next != null && next.version().equals(served) && next.obstacle() == null;
      boolean retryIsDue =
          retryAt != null
              && draft.reached(retryAt)
              && !repairing
              && (Retries.keepsFailing(draft) || next != null);
      return retryIsDue ? requested : Optional.of(served);
    }
    return retryAt == null ? Optional.empty() : requested;
  }

  /**
   * More TaskManagers disturb no job, so they are added in place. Fewer need a new cluster, since
   * the move checks that every job still fits.
   */
  private void growInPlace(OpenCluster serving, Version wanted) {
    RevisionView revision = draft.revision(wanted);
    Cluster cluster = draft.cluster(serving.number()).orElse(null);
    if (revision != null
        && cluster != null
        && serving.version().equals(session.served())
        && Objects.equals(wanted.restartNonce(), serving.version().restartNonce())
        && revision.changedFields().equals(List.of("spec.taskManager.replicas"))
        && (revision.onDemand()
            || revision.taskManagers() >= Objects.requireNonNullElse(cluster.taskManagers(), 1))) {
      session.changeInPlace(serving, wanted);
      draft.inform(
          "Rescaled",
          "Cluster " + serving.number() + " follows spec.taskManager.replicas in place.");
    }
  }
}
