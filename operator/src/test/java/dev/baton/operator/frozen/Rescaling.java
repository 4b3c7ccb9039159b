package dev.baton.operator.frozen;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Rescale;
import dev.baton.api.status.Run;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.RevisionView;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes the parallelism of a running job through Flink's adaptive scheduler, on the cluster that
 * it has.
 */
final class Rescaling {

  private static final Set<String> FIELDS =
      Set.of("spec.job.parallelism", "spec.taskManager.replicas");

  private Rescaling() {}

  /** Returns null if the goal takes something else. */
  static @Nullable Report advance(Pass pass, Goal goal) {
    Run run = pass.live();
    if (run == null) {
      return null;
    }
    // Going back to the running spec has to undo what Flink may have been told.
    Version target =
        goal instanceof Goal.Start start && possible(pass, run, start)
            ? start.version()
            : goal instanceof Goal.Keep && run.rescale() != null ? run.attempt().version() : null;
    RevisionView revision = target == null ? null : pass.seen.revisions().get(target.revision());
    if (target == null || revision == null) {
      return null;
    }
    Rescale rescale = run.rescale();
    if (rescale == null || !rescale.revision().equals(target.revision())) {
      rescale = new Rescale(target.revision(), pass.now, false);
      pass.tell(
          "Rescaling", "Rescaling in place to a parallelism of " + revision.parallelism() + ".");
    }
    return rescale.givenUp()
        ? null
        : step(pass, run.withRescale(rescale), rescale, target, revision);
  }

  /** A rescale restarts the tasks from a checkpoint, so it takes a job that has them. */
  static boolean applies(Pass pass, Run run, Goal.Start start) {
    Version running = run.attempt().version();
    RevisionView revision = pass.seen.revisions().get(start.version().revision());
    return start.purpose() == Purpose.UPGRADE
        && pass.policy.upgrading().inPlaceScaling()
        && !Berths.hosted(pass)
        && Objects.equals(start.version().restartNonce(), running.restartNonce())
        && revision != null
        && !revision.changedFields().isEmpty()
        && FIELDS.containsAll(revision.changedFields())
        && run.launch().scalable() != null
        // Release 0.1.0 chose the vertices without regard to forward edges.
        && run.launch().traits() != null
        && run.launch().checkpointing() == Checkpointing.PERIODIC
        && run.progress().provenAt() != null;
  }

  private static boolean possible(Pass pass, Run run, Goal.Start start) {
    return applies(pass, run, start)
        && !run.stopping()
        && (run.rescale() != null || (pass.healthy(run) && !start.servedBy(pass.candidate)));
  }

  private static @Nullable Report step(
      Pass pass, Run run, Rescale rescale, Version target, RevisionView revision) {
    int parallelism = revision.parallelism();
    List<String> vertices = Objects.requireNonNullElse(run.launch().scalable(), List.of());
    FlinkView.KnownJob job = pass.job(run);
    List<FlinkView.VertexParallelism> widths =
        job == null
            ? List.of()
            : vertices.stream()
                .map(job.details().vertices()::get)
                .filter(Objects::nonNull)
                .toList();
    if (widths.stream().anyMatch(width -> width.maximum() < parallelism)) {
      // The handover's check says what is wrong.
      pass.current = run.withRescale(new Rescale(rescale.revision(), rescale.since(), true));
      return null;
    }
    pass.current = run;
    pass.candidate = null;
    if (job == null) {
      return RunReport.unreachable(pass, run, Phase.RESCALING);
    }
    if (widths.size() < vertices.size()) {
      return waiting(pass, run, rescale, parallelism);
    }
    int cluster = run.attempt().cluster();
    JobTraits traits = run.launch().traits();
    int taskManagers = Sizing.taskManagers(revision, traits == null ? 0 : traits.fixedSlots());
    Clusters.change(pass, cluster, each -> each.withTaskManagers(taskManagers));
    if (widths.stream().anyMatch(width -> width.requested() != parallelism)) {
      pass.act(new Action.Rescale(cluster, job.jobId(), vertices, parallelism));
    } else if (job.healthy() && widths.stream().allMatch(width -> width.running() == parallelism)) {
      pass.current = run.rescaledTo(target);
      if (!target.equals(run.attempt().version())) {
        pass.upgradeFailure = null;
      }
      pass.tell(
          "Rescaled", "Job " + job.jobId() + " runs with a parallelism of " + parallelism + ".");
      return RunReport.of(pass, pass.current);
    }
    return waiting(pass, run, rescale, parallelism);
  }

  private static Report waiting(Pass pass, Run run, Rescale rescale, int parallelism) {
    String goal = "a parallelism of " + parallelism;
    PodProblem problem = pass.cluster(run.attempt()).problem();
    if (problem != null) {
      StartProblem obstacle = CandidateWatch.obstacle(pass, problem);
      return Report.of(
          Phase.RESCALING,
          Reason.of(obstacle.reason()),
          "The job lacks the TaskManagers for " + goal + ". " + obstacle.message());
    }
    Duration limit = Goals.timeToProve(pass, run);
    return pass.elapsed(rescale.since(), limit)
        ? Report.of(
            Phase.RESCALING,
            Reason.NOT_READY_IN_TIME,
            "Flink has not given the job "
                + goal
                + " in "
                + limit.toSeconds()
                + " s. To get it by a handover, change spec.restartNonce.")
        : Report.of(
            Phase.RESCALING, Reason.RESCALING, "Waiting for Flink to give the job " + goal + ".");
  }
}
