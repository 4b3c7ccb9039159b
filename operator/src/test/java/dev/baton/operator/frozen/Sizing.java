package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SubmitterState;
import org.jspecify.annotations.Nullable;

/**
 * How many TaskManagers a job's own cluster has. It starts with those that the spec's parallelism
 * calls for, and gets more if the graph needs them. It never loses one, since Flink would go on
 * offering the slots of a TaskManager that is ending.
 */
final class Sizing {
  private Sizing() {}

  /** Gives the candidate's cluster the slots for its graph, or rejects it if the spec forbids. */
  static @Nullable Report fit(Pass pass, Candidate candidate, SubmitterState.Graph graph) {
    RevisionView revision = revision(pass, candidate);
    if (revision == null || Berths.hosted(pass)) {
      return null;
    }
    int taskManagers = taskManagers(revision, graph.fullSlots());
    if (taskManagers > revision.taskManagers()) {
      Clusters.change(
          pass, candidate.attempt().cluster(), cluster -> cluster.withTaskManagers(taskManagers));
    }
    int slots = slots(pass, candidate);
    return graph.slots() <= slots
        ? null
        : Setbacks.candidateRejected(
            pass,
            candidate,
            Reason.TOO_FEW_SLOTS,
            "The job that main() built needs "
                + graph.slots()
                + " slots, and spec.taskManager.replicas gives it "
                + slots
                + ". Remove that field and set spec.job.parallelism: Baton then starts as many TaskManagers as the job needs.");
  }

  /** The TaskManagers of a revision whose job takes at least so many slots. */
  static int taskManagers(RevisionView revision, int slots) {
    return revision.onDemand()
        ? Math.max(revision.taskManagers(), (slots - 1) / slotsOfEach(revision) + 1)
        : revision.taskManagers();
  }

  /** The slots that the candidate waits for. A job that is down takes what it can start on. */
  static int slots(Pass pass, Candidate candidate) {
    RevisionView revision = revision(pass, candidate);
    if (revision == null) {
      // A revision whose record was deleted keeps its pods; they are never known to be complete.
      return Integer.MAX_VALUE;
    }
    SubmitterState gate = pass.seen.submitter(candidate.attempt().number()).state();
    SubmitterState.Graph graph = gate == null ? null : gate.graph();
    int wanted =
        graph == null ? 0 : Goal.Start.of(candidate).repairs() ? graph.slots() : graph.fullSlots();
    return Math.max(revision.slots(), taskManagers(revision, wanted) * slotsOfEach(revision));
  }

  private static int slotsOfEach(RevisionView revision) {
    return revision.slots() / revision.taskManagers();
  }

  private static @Nullable RevisionView revision(Pass pass, Candidate candidate) {
    return pass.seen.revisions().get(candidate.attempt().version().revision());
  }
}
