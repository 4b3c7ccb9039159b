package dev.baton.operator.frozen;

import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Step 5 by way of Flink: for a session job, whose cluster cannot be scaled to zero, and for pods
 * that no kubelet ends.
 */
final class Eviction {

  private Eviction() {}

  /** Ends a run that was given up. Returns whether it may still run on its session's cluster. */
  static boolean advance(Pass pass) {
    Run run = unfenced(pass);
    Instant unsentSince = pass.tenancy == null ? null : pass.tenancy.unsentSince();
    noteUnsent(pass, null);
    if (run == null) {
      return false;
    }
    ClusterView assignment = pass.cluster(run.attempt());
    if (assignment.host() != null && assignment.host().gone()) {
      return false;
    }
    FlinkView.KnownJob job = pass.job(run);
    if (job != null && RunWatch.overForGood(pass, run)) {
      ended(pass, run, job);
      return false;
    }
    End end = Objects.requireNonNull(run.end());
    if (job != null && !job.hasEnded() && !job.details().rerunnable()) {
      pass.act(new Action.Cancel(run.attempt().cluster(), job.jobId()));
    }
    if (!Berths.hosted(pass)) {
      return false;
    }
    if (job != null) {
      if (job.hasEnded()) {
        SilentTaskManagers.delete(pass, run, end);
      }
      return true;
    }
    // Another process knows nothing of tasks that run on without their JobManager.
    boolean unknown =
        SilentTaskManagers.unknown(pass, run) != null
            && Berths.open(pass, Clusters.find(pass, run.attempt().cluster()))
            && assignment.remembers(run.launch().jobManagerProcess());
    if (!unknown || !assignment.gone()) {
      return true;
    }
    if (!SilentTaskManagers.of(pass, run).isEmpty()) {
      SilentTaskManagers.delete(pass, run, end);
      return true;
    }
    // What its submitter sent last may still be on its way into Flink.
    Instant since = Objects.requireNonNullElse(unsentSince, pass.now);
    if (pass.elapsed(since, Patience.REQUEST)) {
      return false;
    }
    noteUnsent(pass, since);
    return true;
  }

  /** Says what the fence waits for; null if that is only pods. */
  static @Nullable Report report(Pass pass, Phase phase, Reason reason) {
    Run run = unfenced(pass);
    if (run == null || !Berths.hosted(pass)) {
      return null;
    }
    Report lost = SilentTaskManagers.onLostNode(pass, run, phase);
    if (lost != null) {
      return lost;
    }
    String job = "job " + run.attempt().jobId();
    if (!Berths.open(pass, Clusters.find(pass, run.attempt().cluster()))) {
      Report stranded = LostNodes.ofHost(pass, phase, pass.cluster(run.attempt()));
      return stranded != null
          ? stranded
          : Report.of(
              phase,
              Reason.SESSION_UNAVAILABLE,
              "Waiting for the pods of the session's old cluster to end, since "
                  + job
                  + " may still run in them. The session's conditions say more. If it is deleted, look for a pod of it on a lost node.");
    }
    return pass.cluster(run.attempt()).flink() instanceof FlinkView.Silent
        ? RunReport.unreachable(pass, run, phase)
        : Report.of(
            phase,
            reason,
            "Waiting for the session cluster to show that " + job + " no longer runs.");
  }

  private static @Nullable Run unfenced(Pass pass) {
    Run run = pass.current;
    return run != null && run.end() != null && !run.end().fenced() ? run : null;
  }

  /** Flink's word on the end outranks the guess with which the run was given up. */
  private static void ended(Pass pass, Run run, FlinkView.KnownJob job) {
    FlinkView.Savepoint savepoint = job.savepoint();
    if (job.state().equals("FINISHED")
        && !Reruns.finished(run)
        && Objects.requireNonNull(run.end()).savepoint() == null
        && (savepoint == null || !savepoint.stoppedJob())) {
      RunWatch.end(
          pass, run, Outcome.FINISHED, "Job " + job.jobId() + " has finished.", null, true);
    } else {
      pass.current = run.withEnd(Objects.requireNonNull(run.end()).withFenced(true));
    }
  }

  private static void noteUnsent(Pass pass, @Nullable Instant since) {
    if (pass.tenancy != null) {
      pass.tenancy = pass.tenancy.withUnsentSince(since);
    }
  }
}
