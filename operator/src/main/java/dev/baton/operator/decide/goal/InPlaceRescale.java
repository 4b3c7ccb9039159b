package dev.baton.operator.decide.goal;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Keep;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.observation.RevisionView;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Says when Flink's adaptive scheduler can reach a goal on the job's present cluster.
 *
 * <p>That takes a change of {@code job.parallelism} or {@code taskManager.replicas} alone. The job
 * keeps its id, and operators with a parallelism of their own keep that. The change gets a handover
 * instead if:
 *
 * <ul>
 *   <li>the job takes no periodic checkpoints, is not running, or is a session job;
 *   <li>an operator with a parallelism of its own, equal to the default, is chained to another, or
 *       joined by a forward edge to one that follows the default;
 *   <li>the job has several slot sharing groups;
 *   <li>the autoscaler has chosen the job's size;
 *   <li>the new parallelism is above a vertex's maximum;
 *   <li>{@code kubernetes.operator.job.upgrade.inplace-scaling.enabled} is false.
 * </ul>
 */
public final class InPlaceRescale {
  private static final Set<String> FIELDS =
      Set.of("spec.job.parallelism", "spec.taskManager.replicas");

  private InPlaceRescale() {}

  /** The version whose parallelism the active job is to be given, if the goal needs no more. */
  public static Optional<Version> target(Draft draft, Goal goal) {
    if (!draft.job().isActive()) {
      return Optional.empty();
    }
    Run run = draft.job().run();
    if (goal instanceof Start start
        && (suffices(draft, start) || changesNothing(draft, start))
        && possibleNow(draft, start)) {
      return Optional.of(start.version());
    }
    // A return to the old spec during a rescale has to undo what Flink may have been told.
    Version running = run.attempt().version();
    return goal instanceof Keep && run.rescale() != null && draft.hasRevision(running)
        ? Optional.of(running)
        : Optional.empty();
  }

  /** A rescale restarts the tasks from a checkpoint, so it needs a job that has one. */
  public static boolean suffices(Draft draft, Start start) {
    Run run = draft.job().run();
    return onlySizeDiffers(draft, start)
        && draft.policy().upgrading().inPlaceScaling()
        && run.launch().scalable() != null
        // Baton 0.1.0 recorded no traits, and ignored forward edges when it chose the vertices.
        && run.launch().traits() != null
        && run.launch().checkpointing() == Checkpointing.PERIODIC;
  }

  /**
   * Whether the spec only gives the job's present size by the other field, as it must for a
   * HorizontalPodAutoscaler.
   */
  public static boolean changesNothing(Draft draft, Start start) {
    Attempt attempt = draft.job().attempt();
    RevisionView running = draft.revision(attempt.version());
    RevisionView next = draft.revision(start.version());
    return onlySizeDiffers(draft, start)
        && draft.job().run().rescale() == null
        && running != null
        && next != null
        && next.parallelism() == running.parallelism()
        && next.taskManagers()
            == draft
                .stored()
                .cluster(attempt.cluster())
                .map(Cluster::taskManagers)
                .orElse(running.taskManagers());
  }

  private static boolean onlySizeDiffers(Draft draft, Start start) {
    Run run = draft.job().run();
    RevisionView revision = draft.revision(start.version());
    return start.purpose() == Purpose.UPGRADE
        && Hosting.of(draft).ownsPods()
        && !draft.autoscaling().hasChosen()
        && draft.autoscaling().pendingStep().isEmpty()
        && Objects.equals(start.version().restartNonce(), run.attempt().version().restartNonce())
        && revision != null
        && !revision.changedFields().isEmpty()
        && FIELDS.containsAll(revision.changedFields())
        && run.proven();
  }

  private static boolean possibleNow(Draft draft, Start start) {
    return draft.job().state() != RunState.STOPPING
        && !draft.drain().isCertain()
        && (draft.job().run().rescale() != null
            || (draft.job().isHealthy() && !draft.candidate().isFor(start)));
  }
}
