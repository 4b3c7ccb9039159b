package dev.baton.operator.decide.hosting;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.SilentTaskManagers;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SubmitterState;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A job on a session cluster. Each of its entries in status.clusters is an <em>assignment</em>: a
 * configuration and submitters of its own, and slots on one of the session's clusters.
 *
 * <p>A job is stopped for its successor only if there are enough slots, counting its own. If two
 * jobs count the same free slots, Flink makes one wait. The jar of a version that was checked but
 * never released stays on the JobManager's disk until the cluster is replaced.
 */
record SessionSlots(Draft draft, SessionRole.SessionJob session) implements Hosting {
  @Override
  public boolean ownsPods() {
    return false;
  }

  /** The session retires no cluster before each job's status shows that it belongs on another. */
  @Override
  public void track() {
    SessionClusterRef serving = session.serving();
    RetryState failure = draft.failures().move();
    boolean stillHolds =
        failure != null
            && failure.generation() == draft.intent().generation()
            && Objects.equals(draft.membership().belongsOn(), serving)
            && (!draft.job().isActive()
                || draft.job().canRollBack()
                || !Objects.equals(host(draft.job().attempt()), serving));
    if (draft.membership().belongsOn() == null && serving != null) {
      draft.job().forgetFailedSavepoints();
    }
    draft.membership().recordServingCluster(serving);
    if (!stillHolds) {
      draft.failures().clearMove();
    }
    if (draft.candidate().exists()) {
      trackCandidate(draft.candidate().attempt());
    }
  }

  private void trackCandidate(Attempt attempt) {
    // Only a rollback reuses an older assignment, which need not be on the serving cluster.
    boolean placed =
        draft.candidate().hasNewCluster()
            ? Objects.equals(host(attempt), session.serving())
            : isUsable(attempt.cluster());
    SubmitterState submitter = draft.submitterView(attempt).state();
    SubmitterState.Graph graph = submitter == null ? null : submitter.graph();
    if (!placed) {
      draft.candidate().discard();
    } else if (graph != null && !draft.onlyChecks()) {
      draft.clusters().requireSlots(attempt.cluster(), graph.fullSlots());
    }
  }

  @Override
  public Optional<String> whyUnavailable() {
    return session.serving() == null ? Optional.of(session.absence()) : Optional.empty();
  }

  @Override
  public boolean isUsable(int cluster) {
    return draft
        .clusters()
        .find(cluster)
        .map(Cluster::host)
        .filter(session.open()::contains)
        .isPresent();
  }

  /** A batch job has no snapshot to move with, so it finishes where it is. */
  @Override
  public boolean isDueToMove() {
    Run run = draft.job().run();
    SessionClusterRef serving = session.serving();
    RetryState failure = draft.failures().move();
    return serving != null
        && !serving.equals(host(run.attempt()))
        && draft.intent().spec() != null
        && !draft.job().canRollBack()
        && run.seen()
        && run.launch().checkpointing() != Checkpointing.NEVER
        && (failure == null || (failure.retryAt() != null && draft.reached(failure.retryAt())));
  }

  /**
   * A move that is rolled back is not tried again until the job's or the session's spec changes.
   */
  @Override
  public void noteRollback(Version target) {
    Attempt failed = draft.job().attempt();
    SessionClusterRef serving = session.serving();
    if (serving != null && serving.equals(host(failed)) && failed.version().equals(target)) {
      draft
          .failures()
          .recordMove(
              Retries.forGood(
                  draft,
                  Reason.ROLLED_BACK,
                  "The job was not proven on the session's new cluster. "
                      + Proof.whyNotProven(draft)));
    }
  }

  /** Until main() has built the job, its parallelism is the best guess at its slots. */
  @Override
  public Cluster newCluster(int number, Version version, Purpose purpose, boolean recreate) {
    RevisionView revision = draft.scaledRevision(version, purpose);
    return Cluster.on(
        Objects.requireNonNull(session.serving()),
        number,
        version.revision(),
        draft.onlyChecks() ? 0 : revision == null ? 1 : revision.parallelism());
  }

  /** A session that cannot grow leaves the candidate waiting for its slots. */
  @Override
  public OptionalInt slotsThatFit(Reason dropped) {
    return dropped == Reason.NOT_READY_IN_TIME
            && draft.candidate().isHoldingJob()
            && StartUp.view(draft).flink() instanceof FlinkView.Overview cluster
            && !hasSlots(cluster)
        ? OptionalInt.of(cluster.freeSlots() + slots(draft.job().attempt()))
        : OptionalInt.empty();
  }

  /** The session sizes its cluster from the slots that {@link #track} records. */
  @Override
  public Verdict provideSlots(SubmitterState.Graph graph) {
    return Verdict.done();
  }

  @Override
  public boolean hasSlots(FlinkView.Overview cluster) {
    int needed = draft.candidate().builtJob().graph().slots();
    if (!draft.job().isActive()) {
      return draft.candidate().isChecked() || cluster.freeSlots() >= needed;
    }
    int freed =
        staysOnItsCluster() && draft.job().inFlink() != null
            ? Math.min(slots(draft.job().attempt()), cluster.slots() - cluster.freeSlots())
            : 0;
    return cluster.freeSlots() + freed >= needed;
  }

  /** Only a cluster that the job moves to needs warming up. */
  @Override
  public int slotsToWarm() {
    Attempt attempt = draft.candidate().attempt();
    return draft.job().isActive()
            && !staysOnItsCluster()
            && draft.clusterView(attempt).flink() instanceof FlinkView.Overview cluster
        ? Math.min(cluster.freeSlots(), slots(attempt))
        : 0;
  }

  @Override
  public String missingPart() {
    return StartUp.view(draft).flink() instanceof FlinkView.Overview
        ? "the session to have "
            + draft.candidate().builtJob().graph().slots()
            + " free slots for the job"
        : StartUp.jobManagerAndTaskManagers(draft);
  }

  @Override
  public String withLocation(String awaited) {
    return awaited;
  }

  /** The session's cluster cannot be scaled to zero for one job, so only Flink can fence it. */
  @Override
  public boolean advanceFence() {
    Instant unsentSince = draft.membership().unsentSince();
    draft.membership().recordUnsentSince(null);
    if (draft.job().state() != RunState.UNFENCED) {
      return false;
    }
    Run run = draft.job().run();
    ClusterView assignment = draft.clusterView(run.attempt());
    if (assignment.host() != null && assignment.host().gone()) {
      return false;
    }
    FenceByFlink.advance(draft);
    if (draft.job().state() == RunState.FENCED) {
      return false;
    }
    KnownJob job = draft.flinkJob(run);
    if (job != null) {
      if (job.hasEnded()) {
        SilentTaskManagers.delete(draft);
      }
      return true;
    }
    // Only the JobManager that was given the job can say that it does not run. Another one knows
    // nothing of tasks that run on without their JobManager.
    boolean unknownToItsJobManager =
        SilentTaskManagers.jobIsUnknown(draft)
            && isUsable(run.attempt().cluster())
            && assignment.remembers(run.launch().jobManagerProcess());
    if (!unknownToItsJobManager || !assignment.gone()) {
      return true;
    }
    if (!SilentTaskManagers.of(draft).isEmpty()) {
      SilentTaskManagers.delete(draft);
      return true;
    }
    // The submitter has gone, but what it sent last may still be on its way into Flink.
    Instant since = Objects.requireNonNullElse(unsentSince, draft.now());
    if (draft.elapsed(since, Timeouts.REQUEST)) {
      return false;
    }
    draft.membership().recordUnsentSince(since);
    return true;
  }

  @Override
  public Optional<Report> fenceReport(Reason reason) {
    return draft.job().state() == RunState.UNFENCED
        ? SilentTaskManagers.onLostNodes(draft).or(() -> Optional.of(waitingForSession(reason)))
        : Optional.empty();
  }

  private Report waitingForSession(Reason reason) {
    Attempt attempt = draft.job().attempt();
    String job = "job " + attempt.jobId();
    if (!isUsable(attempt.cluster())) {
      return LostNodes.stuckPodsOfSession(draft, draft.clusterView(attempt))
          .orElse(
              Report.of(
                  Reason.SESSION_UNAVAILABLE,
                  "Waiting for the pods of the session's old cluster to end, since "
                      + job
                      + " may still run in them. The session's conditions say more. If it is deleted, look for a pod of it on a lost node."));
    }
    return draft.clusterView(attempt).flink() instanceof FlinkView.Silent
        ? JobManagers.unreachable(draft, attempt.cluster())
        : Report.of(
            reason, "Waiting for the session cluster to show that " + job + " no longer runs.");
  }

  private boolean staysOnItsCluster() {
    return Objects.equals(host(draft.job().attempt()), host(draft.candidate().attempt()));
  }

  private int slots(Attempt attempt) {
    return draft.clusters().find(attempt.cluster()).map(Cluster::slots).orElse(0);
  }

  private @Nullable SessionClusterRef host(Attempt attempt) {
    return draft.clusters().find(attempt.cluster()).map(Cluster::host).orElse(null);
  }
}
