package dev.baton.operator.decide;

import static dev.baton.operator.decide.Row.row;
import static dev.baton.operator.decide.Row.stopRow;
import static dev.baton.operator.decide.When.*;
import static dev.baton.operator.decide.model.Phase.*;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Delete;
import dev.baton.operator.decide.model.Goal.Keep;
import dev.baton.operator.decide.model.Goal.Serve;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Goal.Suspend;
import dev.baton.operator.decide.model.Goal.Vacate;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.step.*;
import java.util.List;

/**
 * The life cycle, as one table for a job and one for a session cluster.
 *
 * <p>Every decision walks a table from the top, and takes each step whose goal and conditions
 * apply. A step that is <em>done</em> lets the next follow at once. One that <em>waits</em> ends
 * the walk, and its row gives the phase unless the step names another. One that <em>drops</em> the
 * candidate ends it too, and the goal is tried again after a back-off or an edit of the spec. No
 * place in the table is stored, so an edited spec or a restarted operator needs no special
 * handling.
 *
 * <p>The <em>candidate</em> is the next job: its cluster and its submitter pod start beside the old
 * job, and the submitter holds the job that main() built until it is <em>released</em>. Dropping a
 * candidate therefore leaves a running job alone. If the old job has been stopped already, its
 * recovery becomes the goal. A session's candidate is only a cluster.
 *
 * <p>A {@code stopRow} stops the job. A walk that ends in any other way calls the stop off, and the
 * job runs on, unless a savepoint or a cancellation has been requested. If the spec returns to the
 * running version after that, the job ends and is recovered from its state.
 */
final class Lifecycle {
  static final List<Row<?>> JOB =
      List.of(
          row(Goal.class, new DiscardCandidate(), PREPARING, CANDIDATE_OBSOLETE),
          row(Goal.class, new RescaleInPlace(), RESCALING, ONLY_PARALLELISM_DIFFERS),
          row(Start.class, new GrowInPlace(), RESCALING, AUTOSCALED_IN_PLACE),

          // Record a candidate, which is not created before status names it. It waits for a job
          // whose state would be lost with its pods, for a back-off, for the pods of a deleted
          // resource of this name, and for the operator's limit on concurrent upgrades.
          row(Start.class, new RequireDurableState(), WAITING),
          row(Start.class, new AwaitRetry(), WAITING, NO_CANDIDATE),
          row(Start.class, new RemovePredecessorPods(), WAITING, NO_CANDIDATE),
          row(Start.class, new CheckApacheResource(), WAITING, NO_CANDIDATE, NO_JOB_YET),
          row(Start.class, new AwaitTurn(), WAITING, NO_CANDIDATE, JOB_HEALTHY, NOT_URGENT),
          row(Start.class, new RecordCandidate(), PREPARING, NO_CANDIDATE),

          // Start its cluster beside the old one or, with the strategy Recreate, after it. Let
          // main() build its job, which must not be a short one that only prepares the real one.
          row(Start.class, new UpdateStateSource(), PREPARING),
          row(Start.class, new ChooseStrategy(), PREPARING, JOB_ACTIVE, STRATEGY_UNDECIDED),
          row(Start.class, new BuildJob(), PREPARING),
          row(Start.class, new RejectPreparatoryJob(), PREPARING, JOB_ACTIVE, NOT_STOPPING),
          row(Start.class, new SizeCluster(), PREPARING),
          row(Start.class, new FinishCheck(), CHECKING, ONLY_A_CHECK),

          // Never run beside a job of the same name that the Apache operator manages.
          row(Start.class, new CheckApacheResource(), WAITING, NO_JOB_YET),
          row(Start.class, new AwaitApacheJob(), WAITING, NOT_STOPPING),

          // While the old job still runs, find out whether the new one fits the state, and wait
          // for its TaskManagers to register and to run a throw-away job. A second submitter of the
          // old version, the standby, builds its job for the old cluster. It becomes the candidate
          // if the change is undone. Last of all, the new TaskManagers fetch the state.
          row(
              Start.class,
              new TakeFirstSnapshot(),
              CHECKING,
              JOB_ACTIVE,
              NOT_CHECKED,
              STOPS_WITH_STATE),
          row(Start.class, new CheckState(), CHECKING, JOB_ACTIVE, NOT_CHECKED),
          row(Start.class, new StartStandby(), PREPARING, JOB_ACTIVE, NOT_CHECKED),
          row(Start.class, new WarmUpCluster(), PREPARING, JOB_ACTIVE, STOP_NOT_COMMITTED),
          row(
              Start.class,
              new AwaitStandby(),
              PREPARING,
              JOB_ACTIVE,
              NOT_CHECKED,
              STANDBY_NOT_READY),
          row(Start.class, new AwaitPromotion(), WAITING, NOT_CHECKED, NOT_PROMOTED),
          row(Start.class, new StageState(), PREPARING, JOB_HEALTHY, NOT_CHECKED, STOPS_WITH_STATE),
          row(Start.class, new ConfirmRescale(), RESCALING, NOT_CHECKED, AUTOSCALED),
          row(Start.class, new ApproveCandidate(), CHECKING, JOB_ACTIVE, NOT_CHECKED),

          // Hand over. The downtime lasts from the stop to the release. If StopJob has asked for a
          // last checkpoint, the two rows before it deal with that ahead of the cancellation.
          stopRow(
              Start.class,
              new RecheckStorage(),
              CHECKING,
              STOPS_WITH_STATE,
              LAST_CHECKPOINT_FAILED),
          stopRow(Start.class, new StageLastCheckpoint(), STOPPING, LAST_CHECKPOINT_TAKEN),
          stopRow(Start.class, new StopJob(), STOPPING, JOB_ACTIVE),
          row(Start.class, new AwaitOldPods(), FENCING, ENDED_BUT_NOT_FENCED),
          row(Start.class, new LocateState(), LOCATING),
          row(Start.class, new AwaitOldPods(), FENCING, CLUSTER_RESERVED),
          row(Start.class, new AwaitCluster(), PREPARING, CLUSTER_NOT_READY),
          row(Start.class, new RunTestJob(), PREPARING, FLINK_UNTESTED),
          row(Start.class, new ReleaseJob(), RELEASING),

          // Once a job is released, the goal is to keep it. The phase follows its RunState:
          // Releasing, Proving and Running, or Finished or Failed once it has ended.
          row(Keep.class, new ReportJob(), RUNNING),

          // Stop the job with its state, and remove its pods.
          stopRow(Suspend.class, new StopJob(), STOPPING, JOB_ACTIVE),
          row(Suspend.class, new MarkSuspended(), STOPPING, NOT_SUSPENDED),
          row(Suspend.class, new AwaitOldPods(), FENCING, CLUSTERS_LEFT),
          row(Suspend.class, new RemovePredecessorPods(), WAITING),
          row(Suspend.class, new AwaitResume(), SUSPENDED),

          // Stop a session job with its state until its session has a cluster again.
          stopRow(Vacate.class, new StopJob(), STOPPING, JOB_ACTIVE),
          row(Vacate.class, new AwaitSession(), WAITING),

          // Save the job's state for a bounded time, and then end all pods.
          row(Delete.class, new EndBackgroundWork(), DELETING),
          stopRow(Delete.class, new SaveFinalState(), DELETING, NOT_SUSPENDED),
          row(Delete.class, new RemoveClusters(), DELETING));

  /** A session only says which cluster serves. Each job moves there by a Start of its own. */
  static final List<Row<?>> SESSION =
      List.of(
          row(Goal.class, new DiscardCandidate(), PREPARING, CANDIDATE_OBSOLETE),

          // Give the jobs a bounded time to stop with their state, and then end all pods.
          row(Delete.class, new AwaitSessionJobs(), DELETING),
          row(Delete.class, new RemoveClusters(), DELETING),

          // Record a new cluster. A session never has more than two.
          row(StartCluster.class, new AwaitRetry(), WAITING, NO_CANDIDATE),
          row(StartCluster.class, new RemovePredecessorPods(), WAITING, NO_CANDIDATE),
          row(StartCluster.class, new GatherJobs(), MOVING, NO_CANDIDATE, TWO_CLUSTERS_OPEN),
          row(StartCluster.class, new AwaitRetiredCluster(), PREPARING, NO_CANDIDATE),
          row(StartCluster.class, new AwaitTurn(), WAITING, NO_CANDIDATE, CLUSTER_OPEN),
          row(StartCluster.class, new RecordCluster(), PREPARING, NO_CANDIDATE),

          // Start it beside the old cluster or after it, as a job's cluster is started.
          row(StartCluster.class, new ChooseStrategy(), PREPARING, CLUSTER_OPEN),
          row(StartCluster.class, new RequireJobsToStop(), MOVING, OLD_CLUSTER_NOT_GONE),
          row(StartCluster.class, new ReportSession(), MOVING, OLD_CLUSTER_NOT_GONE),
          row(StartCluster.class, new CheckNewPods(), PREPARING, CLUSTER_NOT_READY),
          row(StartCluster.class, new AwaitCluster(), PREPARING, CLUSTER_NOT_READY),
          row(StartCluster.class, new OpenNewCluster(), MOVING),

          // The phase is Moving until the jobs have moved to the cluster that serves. The other one
          // ends then. A batch job finishes where it is, and a job that cannot move stays there.
          row(Serve.class, new AddTaskManagers(), RUNNING),
          row(Serve.class, new ServeFromCluster(), MOVING),
          row(Goal.class, new ReportSession(), RUNNING));

  private Lifecycle() {}

  /** Takes every step towards the goal that can be taken now, and says where that has ended. */
  static Summary advance(Draft draft, Goal goal) {
    return Row.walk(draft.isSessionCluster() ? SESSION : JOB, draft, goal);
  }
}
