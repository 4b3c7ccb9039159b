package dev.baton.operator.decide.step;

import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.JobSize;
import dev.baton.api.status.ScalingStep;
import dev.baton.api.status.StartProblem;
import dev.baton.operator.autoscale.Steps;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Rescales;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.TaskFailures;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.status.JobSummary;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.RevisionView;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes a rescale of the autoscaler's through Flink's adaptive scheduler. The TaskManagers are
 * added at once, and Flink is told only when all of them run and the load has lasted, so that it
 * restarts the tasks once.
 */
public final class GrowInPlace implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    ScalingStep step = draft.autoscaling().pendingStep().orElseThrow();
    JobSize size = Objects.requireNonNull(step.to());
    RevisionView revision =
        Objects.requireNonNull(draft.scaledRevision(goal.version(), goal.purpose()));
    int cluster = draft.job().attempt().cluster();
    int taskManagers =
        Math.max(revision.taskManagers(), Objects.requireNonNull(step.inPlaceFrom()));
    draft.clusters().resize(cluster, taskManagers);

    KnownJob job = draft.job().inFlink();
    ClusterView view = draft.clusterView(draft.job().attempt());
    long running = view.taskManagers().stream().filter(pod -> pod.process() != null).count();
    boolean asked = job != null && all(job, size, FlinkView.VertexParallelism::requested);
    if (job != null && asked) {
      return awaitFlink(draft, job, step, size);
    }
    if (running < taskManagers) {
      return awaitTaskManagers(
          draft, step, view.problem(), (int) running * revision.slotsPerTaskManager());
    }
    if (!step.confirmed()) {
      return Verdict.waiting(Reason.RESCALING, "Waiting to see whether the load lasts.");
    }
    if (job != null) {
      draft.send(new Action.Rescale(cluster, job.jobId(), size.parallelisms()));
    }
    return waitOrUndo(draft, step);
  }

  private static Verdict awaitFlink(Draft draft, KnownJob job, ScalingStep step, JobSize size) {
    if (job.healthy() && all(job, size, FlinkView.VertexParallelism::running)) {
      Rescales.markApplied(draft);
      draft.inform("Rescaled", "Job " + job.jobId() + " runs on " + size.slots() + " slots.");
      return Verdict.waiting(JobSummary.of(draft));
    }
    // The scheduler rescales after the next checkpoint, and a regular one may be minutes away.
    Proof.checkpointRequest(
            draft,
            job,
            step.decidedAt()
                .plusSeconds(Duration.between(step.decidedAt(), draft.now()).toSeconds() / 10 * 10))
        .ifPresent(draft::send);
    return waitOrUndo(draft, step);
  }

  private static Verdict awaitTaskManagers(
      Draft draft, ScalingStep step, @Nullable PodProblem problem, int slots) {
    StartProblem cause = problem == null ? null : StartProblems.of(draft, problem);
    boolean lacksRoom = cause != null && StartProblems.lacksRoom(cause);
    Duration patience =
        problem != null && problem.outlook() == PodProblem.Outlook.ROOM_IS_COMING
            ? Timeouts.NEW_NODE
            : lacksRoom ? draft.policy().waitForRoom() : Timeouts.startUp(draft.policy());
    String why = cause == null ? "" : " " + cause.message();
    if (!draft.elapsed(step.decidedAt(), patience)) {
      return Verdict.waiting(Reason.RESCALING, "Waiting for the new TaskManagers." + why);
    }
    Autoscaling state = draft.autoscaling().get();
    draft
        .autoscaling()
        .record(
            lacksRoom
                ? Steps.lacksRoom(state, slots, why.strip(), draft.now())
                : Steps.failed(state, "The new TaskManagers did not start." + why, draft.now()));
    draft.clusters().resize(draft.job().attempt().cluster(), step.inPlaceFrom());
    return Verdict.waiting(JobSummary.of(draft));
  }

  /** What Flink has been told is taken back by a handover. */
  private static Verdict waitOrUndo(Draft draft, ScalingStep step) {
    Duration limit = Timeouts.startUp(draft.policy()).plus(Timeouts.NEW_NODE);
    if (draft.elapsed(step.decidedAt(), limit) || TaskFailures.keepsFailing(draft)) {
      draft
          .autoscaling()
          .record(
              Steps.undoFailing(
                  draft.autoscaling().get(),
                  "Flink has not got the job to run at its new size.",
                  draft.now()));
    }
    return Verdict.waiting(Reason.RESCALING, "Waiting for Flink to rescale the job.");
  }

  private static boolean all(
      KnownJob job, JobSize size, ToIntFunction<FlinkView.VertexParallelism> parallelism) {
    return size.vertices().stream()
        .allMatch(
            wanted ->
                Optional.ofNullable(job.details().vertices().get(wanted.vertex()))
                    .filter(vertex -> parallelism.applyAsInt(vertex) == wanted.parallelism())
                    .isPresent());
  }
}
