package dev.baton.operator.decide.hosting;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SubmitterState;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A job or a session with clusters of its own. A job's cluster starts with the TaskManagers that
 * the spec's parallelism calls for, and gets more if the built job needs them. It loses none on the
 * way, since Flink would go on offering the slots of a TaskManager that is ending.
 */
record OwnCluster(Draft draft) implements Hosting {
  @Override
  public boolean ownsPods() {
    return true;
  }

  @Override
  public void track() {
    // The job belongs wherever it is.
  }

  @Override
  public Optional<String> whyUnavailable() {
    return Optional.empty();
  }

  @Override
  public boolean isUsable(int cluster) {
    return true;
  }

  @Override
  public boolean isDueToMove() {
    return draft.job().run().seen()
        && !draft.job().canRollBack()
        && Drains.moveIsDue(draft, draft.job().attempt().cluster());
  }

  @Override
  public void noteRollback(Version target) {
    if (draft.job().attempt().version().equals(target)) {
      draft
          .failures()
          .recordMove(
              Retries.forGood(
                  draft,
                  Reason.ROLLED_BACK,
                  "The job did not work on the other nodes. " + Proof.whyNotProven(draft)));
    }
  }

  @Override
  public Cluster newCluster(int number, Version version, Purpose purpose, boolean recreate) {
    RevisionView scaled =
        draft.autoscaling().sizeFor(purpose).isPresent()
            ? draft.scaledRevision(version, purpose)
            : null;
    return Cluster.of(
            number, version.revision(), recreate ? ClusterState.RESERVED : ClusterState.UP)
        .with()
        .taskManagers(scaled == null ? null : scaled.taskManagers())
        .preferredNodes(Drains.preferredNodes(draft))
        .autoscaled(draft.policy().autoscaler().enabled() ? true : null)
        .build();
  }

  /**
   * The slots of the new TaskManagers that have found room, and of the old ones too if they may go
   * first.
   */
  @Override
  public OptionalInt slotsThatFit(Reason dropped) {
    RevisionView revision = candidatesRevision();
    if (revision == null || !StartProblems.lacksRoom(dropped)) {
      return OptionalInt.empty();
    }
    long placed =
        StartUp.view(draft).taskManagers().stream().filter(pod -> pod.node() != null).count();
    long old =
        draft.policy().strategy() == UpgradeStrategy.HANDOVER
                || draft.candidate().recreate()
                || draft.candidate().keepsCluster()
            ? 0
            : draft.clusterView(draft.job().attempt()).taskManagers().size();
    return OptionalInt.of(
        (int) Math.min(revision.taskManagers() - 1, placed + old) * revision.slotsPerTaskManager());
  }

  @Override
  public Verdict provideSlots(SubmitterState.Graph graph) {
    Attempt attempt = draft.candidate().attempt();
    RevisionView revision = candidatesRevision();
    if (revision == null) {
      return Verdict.done();
    }
    int taskManagers = revision.taskManagersFor(graph.fullSlots());
    // An idle cluster that is used again may have been sized for fewer slots.
    int present =
        draft
            .stored()
            .cluster(attempt.cluster())
            .map(Cluster::taskManagers)
            .orElse(revision.taskManagers());
    if (taskManagers > Math.min(present, revision.taskManagers())) {
      draft.clusters().resize(attempt.cluster(), taskManagers);
    }
    int slots = slotsOfJob();
    return graph.slots() <= slots
        ? Verdict.done()
        : Verdict.dropForGood(
            Reason.TOO_FEW_SLOTS,
            "The job that main() built needs "
                + graph.slots()
                + " slots, and spec.taskManager.replicas gives it "
                + slots
                + ". Remove that field and set spec.job.parallelism: Baton then starts as many TaskManagers as the job needs.");
  }

  @Override
  public boolean hasSlots(FlinkView.Overview cluster) {
    return cluster.slots() >= (draft.isSessionCluster() ? slotsOfSession() : slotsOfJob());
  }

  @Override
  public int slotsToWarm() {
    if (!draft.candidate().keepsCluster()) {
      return slotsOfJob();
    }
    RevisionView revision = candidatesRevision();
    return revision == null ? 0 : KeptCluster.addedSlots(draft, revision);
  }

  @Override
  public String missingPart() {
    return draft.candidate().keepsCluster()
        ? "the added TaskManagers"
        : StartUp.jobManagerAndTaskManagers(draft);
  }

  @Override
  public String withLocation(String awaited) {
    return awaited + " in cluster " + draft.newCluster().cluster();
  }

  /** Flink is asked too, since no kubelet ends the pods on a lost node. */
  @Override
  public boolean advanceFence() {
    if (draft.job().state() == RunState.UNFENCED) {
      FenceByFlink.advance(draft);
    }
    return false;
  }

  @Override
  public Optional<Report> fenceReport(Reason reason) {
    return Optional.empty();
  }

  private @Nullable RevisionView candidatesRevision() {
    Attempt attempt = draft.candidate().attempt();
    return draft.scaledRevision(attempt.version(), attempt.purpose());
  }

  /** A session's jobs that are down take any slot they can get. Running ones wait for all. */
  private long slotsOfSession() {
    NewCluster next = draft.session().next();
    RevisionView revision = draft.revision(next.goal().version());
    Cluster cluster = draft.clusters().find(next.cluster()).orElse(null);
    if (revision == null || cluster == null || cluster.state() != ClusterState.UP) {
      return Long.MAX_VALUE;
    }
    long taskManagers = Objects.requireNonNullElse(cluster.taskManagers(), 1);
    return draft.session().open().isEmpty() ? 1 : taskManagers * revision.slotsPerTaskManager();
  }

  /** The slots that the candidate waits for. A repair waits only for those that it can start on. */
  private int slotsOfJob() {
    CandidateDraft candidate = draft.candidate();
    RevisionView revision = candidatesRevision();
    if (revision == null) {
      // Without the revision's record, the cluster can never be known to be complete.
      return Integer.MAX_VALUE;
    }
    SubmitterState.Graph graph = draft.candidate().builtJob().graph();
    int wanted = candidate.goal().repairs() ? graph.slots() : graph.fullSlots();
    return Math.max(
        revision.slots(), revision.taskManagersFor(wanted) * revision.slotsPerTaskManager());
  }
}
