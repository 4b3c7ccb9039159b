package dev.baton.operator.decide.session;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.status.OpenCluster;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.draft.SessionDraft;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** Describes a session's open clusters, and the jobs that are moving between them. */
public final class SessionSummary {
  private static final int NAMES_SHOWN = 5;

  private SessionSummary() {}

  /** Updates the clusters first, so that it describes them as they are going to be stored. */
  public static Summary afterUpdate(Draft draft, Goal goal) {
    SessionClusters.update(draft);
    SessionDraft session = draft.session();
    List<HostedJob> toMove = SessionClusters.jobsToMove(draft);
    if (!toMove.isEmpty()) {
      return new Summary(Phase.MOVING, moving(toMove));
    }
    OpenCluster serving = session.serving().orElse(null);
    List<OpenCluster> old = session.open().stream().filter(each -> !each.equals(serving)).toList();
    boolean awaitsRecreation =
        serving != null && session.next().exists() && session.next().recreate();
    if (old.stream().anyMatch(each -> SessionClusters.keptForUnmanagedJobs(draft, each))
        || (awaitsRecreation && SessionClusters.servesUnmanagedJobs(draft))) {
      return new Summary(Phase.MOVING, keptForUnmanagedJobs(draft));
    }
    if (awaitsRecreation) {
      return Summary.of(
          Phase.MOVING,
          Reason.MOVING_JOBS,
          "The cluster is recreated once its batch jobs have finished or are suspended: "
              + names(SessionClusters.batchJobs(draft))
              + ". The other jobs run until then.");
    }
    if (!old.isEmpty()) {
      return Summary.of(Phase.MOVING, Reason.MOVING_JOBS, "The jobs have left the old cluster.");
    }
    if (serving == null
        || (goal instanceof StartCluster start && !start.version().equals(serving.version()))) {
      return new Summary(Phase.PREPARING, Fencing.waitingForPods(draft, Reason.PREPARING));
    }
    return new Summary(Phase.RUNNING, running(draft, serving.number()));
  }

  public static String names(List<HostedJob> jobs) {
    return "FlinkSessionJob "
        + jobs.stream()
            .map(HostedJob::name)
            .sorted()
            .limit(NAMES_SHOWN)
            .collect(Collectors.joining(", "))
        + (jobs.size() > NAMES_SHOWN ? " and " + (jobs.size() - NAMES_SHOWN) + " more" : "");
  }

  private static Report moving(List<HostedJob> jobs) {
    for (HostedJob job : jobs) {
      if (job.stuck() != null) {
        return Report.of(
            Reason.JOBS_NOT_MOVED,
            "The old cluster stays for "
                + names(jobs)
                + ". "
                + job.name()
                + " says: "
                + job.stuck()
                + " Mend or suspend that job, or change this spec.");
      }
    }
    return Report.of(
        Reason.MOVING_JOBS,
        "Waiting for " + names(jobs) + " to leave the old cluster. A batch job finishes first.");
  }

  /** Flink may still count a job that has just left, so this does not stall at once. */
  private static Report keptForUnmanagedJobs(Draft draft) {
    SessionDraft session = draft.session();
    NewCluster next = session.next();
    Instant since =
        next.exists() && next.recreate()
            ? next.waitingSince()
            : session.serving().map(OpenCluster::since).orElse(draft.now());
    return Report.of(
        draft.elapsed(since, Timeouts.START_UP) ? Reason.JOBS_NOT_MOVED : Reason.MOVING_JOBS,
        "The old cluster stays for jobs that no FlinkSessionJob stands for. Stop them in Flink or, to end them with it, set "
            + OptionKeys.BLOCK_ON_UNMANAGED_JOBS
            + " to false.");
  }

  private static Report running(Draft draft, int cluster) {
    ClusterView view = draft.observed().cluster(cluster);
    if (view.flink() instanceof FlinkView.Silent) {
      return JobManagers.unreachable(draft, cluster);
    }
    return view.problem() != null
        ? StartProblems.ofRunningCluster(draft, view.problem())
        : Report.of(Reason.RUNNING, "Session cluster " + cluster + " is running.");
  }
}
