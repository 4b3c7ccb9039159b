package dev.baton.operator.decide.hosting;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SubmitterState;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * All that differs between a job with clusters of its own and a job on a session cluster. The rest
 * of the decision asks at most whether it {@link #ownsPods}.
 */
public sealed interface Hosting permits OwnCluster, SessionSlots {
  static Hosting of(Draft draft) {
    return draft.observed().sessionRole() instanceof SessionRole.SessionJob session
        ? new SessionSlots(draft, session)
        : new OwnCluster(draft);
  }

  /** Whether the job decides over its pods, so that it can recreate, rescale or keep them. */
  boolean ownsPods();

  /** Brings status up to date with where the job belongs. */
  void track();

  /** Says why the job has nowhere to run, if that is so. */
  Optional<String> whyUnavailable();

  /** Whether a job may still run on that entry of status.clusters. */
  boolean isUsable(int cluster);

  /** Whether the active job has to move to another cluster now. */
  boolean isDueToMove();

  /** Takes note that the current job is being rolled back to that version. */
  void noteRollback(Version target);

  /** The entry in status.clusters for a new candidate. */
  Cluster newCluster(int number, Version version, Purpose purpose, boolean recreate);

  /**
   * If the candidate is dropped for lack of room, about how many slots a smaller one could have.
   */
  OptionalInt slotsThatFit(Reason dropped);

  /** Gives the candidate the slots that its job needs, or drops it if the spec forbids that. */
  Verdict provideSlots(SubmitterState.Graph graph);

  /** Whether the candidate will have enough slots once the old job has stopped. */
  boolean hasSlots(FlinkView.Overview cluster);

  /** The slots on which the candidate's submitter is to run its warm-up job. */
  int slotsToWarm();

  /** Names what a candidate whose cluster is not ready waits for. */
  String missingPart();

  /**
   * Adds the cluster to the name of something that the candidate waits for, if that helps users.
   */
  String withLocation(String awaited);

  /**
   * Works towards fencing a job that has ended. Returns whether the job may run on even when its
   * entry in status.clusters has no pod left.
   */
  boolean advanceFence();

  /** Says what the fence waits for, if that is more than the end of the job's own pods. */
  Optional<Report> fenceReport(Reason reason);
}
