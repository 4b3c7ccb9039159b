package dev.baton.operator.decide.step;

import dev.baton.api.status.Outcome;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.job.RunEnd;
import dev.baton.operator.decide.model.Goal.Delete;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.snapshot.SnapshotRecords;
import dev.baton.operator.decide.snapshot.SnapshotRequests;
import dev.baton.operator.observation.PodView;
import java.time.Duration;
import java.util.List;

/** Ends all pods of a deleted resource, and lets the resource go once they have ended. */
public final class RemoveClusters implements Step<Delete> {
  @Override
  public Verdict take(Draft draft, Delete goal) {
    draft.retireAllClusters();
    if (draft.job().isActive()) {
      RunEnd.giveUp(
          draft,
          Outcome.STOPPED,
          "Job " + draft.job().id() + " is cancelled, since its resource is deleted.");
    }
    Fencing.track(draft);
    LostNodes.forceOutPods(draft);
    SnapshotRecords.publish(draft);
    SnapshotRequests.publish(draft);
    Report report = Fencing.waitingForPods(draft, Reason.DELETING);
    if (Hosting.of(draft).fenceReport(Reason.DELETING).isEmpty()
        && (draft.observed().noPods() || onlyStuckPodsAreLeft(draft))) {
      draft.effects().letResourceGo();
    }
    return Verdict.waiting(report);
  }

  /** Pods that may not be forced out hold up a later resource of this name, not the deletion. */
  private static boolean onlyStuckPodsAreLeft(Draft draft) {
    List<PodView> pods =
        draft.clusters().all().stream()
            .flatMap(cluster -> draft.observed().cluster(cluster.number()).pods().stream())
            .toList();
    Duration more = draft.policy().fenceTimeout().plus(Timeouts.REQUEST);
    return !pods.isEmpty() && pods.stream().allMatch(pod -> LostNodes.overdue(draft, pod, more));
  }
}
