package dev.baton.operator.decide.step;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Rescale;
import dev.baton.api.status.Run;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InPlaceRescale;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.TaskFailures;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.status.JobSummary;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.RevisionView;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Changes the job's parallelism through Flink's adaptive scheduler, on the cluster that it has. The
 * step is done only if that cannot work, so that the later steps replace the job instead.
 */
public final class RescaleInPlace implements Step<Goal> {
  @Override
  public Verdict take(Draft draft, Goal goal) {
    Version target = InPlaceRescale.target(draft, goal).orElseThrow();
    RevisionView revision = Objects.requireNonNull(draft.revision(target));
    int parallelism = revision.parallelism();
    if (goal instanceof Goal.Start start && InPlaceRescale.changesNothing(draft, start)) {
      draft.candidate().discard();
      return finish(draft, target, parallelism);
    }
    Rescale rescale = draft.job().run().rescale();
    if (rescale == null || !rescale.revision().equals(target.revision())) {
      rescale = new Rescale(target.revision(), draft.now(), false);
      draft.job().recordRescale(rescale);
      draft.inform("Rescaling", "Rescaling in place to a parallelism of " + parallelism + ".");
    }
    if (rescale.givenUp()) {
      return Verdict.done();
    }
    Run run = draft.job().run();
    List<String> vertices = Objects.requireNonNullElse(run.launch().scalable(), List.of());
    KnownJob job = draft.flinkJob(run);
    List<FlinkView.VertexParallelism> observed =
        job == null
            ? List.of()
            : vertices.stream()
                .map(job.details().vertices()::get)
                .filter(Objects::nonNull)
                .toList();
    if (observed.stream().anyMatch(vertex -> vertex.maximum() < parallelism)) {
      // The maximum parallelism is too low. The check of a new candidate explains that to the user.
      draft.job().recordRescale(new Rescale(rescale.revision(), rescale.since(), true));
      return Verdict.done();
    }
    draft.candidate().discard();
    int cluster = run.attempt().cluster();
    if (job == null) {
      return Verdict.waiting(JobManagers.unreachable(draft, cluster));
    }
    if (observed.size() < vertices.size()) {
      return waitForFlink(draft, rescale, parallelism);
    }
    JobTraits traits = run.launch().traits();
    int taskManagers = revision.taskManagersFor(traits == null ? 0 : traits.fixedSlots());
    boolean asked = observed.stream().allMatch(vertex -> vertex.requested() == parallelism);
    // TaskManagers go only once Flink does without them.
    if (observed.stream()
        .allMatch(vertex -> Math.max(vertex.requested(), vertex.running()) <= parallelism)) {
      draft.clusters().resize(cluster, taskManagers);
    }
    if (!asked) {
      draft.send(
          new Action.Rescale(
              cluster,
              job.jobId(),
              vertices.stream()
                  .collect(Collectors.toMap(vertex -> vertex, vertex -> parallelism))));
    } else if (job.healthy()
        && observed.stream().allMatch(vertex -> vertex.running() == parallelism)) {
      return finish(draft, target, parallelism);
    }
    return waitForFlink(draft, rescale, parallelism);
  }

  private static Verdict finish(Draft draft, Version target, int parallelism) {
    Attempt attempt = draft.job().attempt();
    if (!target.equals(attempt.version())) {
      draft.failures().clearUpgrade();
      draft
          .versions()
          .recordReplaced(
              attempt.version().revision(),
              null,
              TaskFailures.keepsFailing(draft) ? Reason.JOB_FAILED.text() : null);
    }
    draft.job().finishRescale(target);
    draft.inform(
        "Rescaled", "Job " + attempt.jobId() + " runs with a parallelism of " + parallelism + ".");
    return Verdict.waiting(JobSummary.of(draft));
  }

  private static Verdict waitForFlink(Draft draft, Rescale rescale, int parallelism) {
    String wanted = "a parallelism of " + parallelism;
    PodProblem problem = draft.clusterView(draft.job().attempt()).problem();
    if (problem != null) {
      StartProblem cause = StartProblems.of(draft, problem);
      Duration patience =
          switch (problem.outlook()) {
            case ROOM_IS_COMING -> Timeouts.NEW_NODE;
            case MAY_PASS -> Timeouts.PASSING_PROBLEM;
            case LASTING -> Duration.ZERO;
          };
      return Verdict.waiting(
          new Report(
              Reason.of(cause.reason()),
              "The job lacks the TaskManagers for " + wanted + ". " + cause.message(),
              draft.elapsed(rescale.since(), patience)));
    }
    Duration limit = Proof.timeLimit(draft);
    return draft.elapsed(rescale.since(), limit)
        ? Verdict.waiting(
            Reason.NOT_READY_IN_TIME,
            "Flink has not given the job "
                + wanted
                + " in "
                + limit.toSeconds()
                + " s. To get it by a handover, change spec.restartNonce.")
        : Verdict.waiting(Reason.RESCALING, "Waiting for Flink to give the job " + wanted + ".");
  }
}
