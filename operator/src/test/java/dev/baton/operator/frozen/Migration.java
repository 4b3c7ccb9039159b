package dev.baton.operator.frozen;

import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SubmitterState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job from running beside the Apache operator's of the same name, and takes that one over.
 */
final class Migration {
  private static final String FIELD = "spec.job.takeOverFromApache";
  private static final String NAMESAKE = "The Apache operator's resource of this name";

  /** Its CRD may come and go, so the resource is read rather than watched. */
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);

  private Migration() {}

  /** The final savepoint outranks whatever the spec names, which may be years old. */
  static Origin origin(Pass pass) {
    String savepoint =
        apache(pass) instanceof ApacheJob.Suspended suspended ? suspended.savepoint() : null;
    return new Origin(
        savepoint == null ? OriginKind.EMPTY : OriginKind.PATH,
        savepoint,
        pass.policy.allowNonRestoredState());
  }

  /** What keeps a first attempt from being made at all; null if nothing does. */
  static @Nullable Report beforeFirstStart(Pass pass) {
    if (pass.current != null) {
      return null;
    }
    ApacheJob apache = apache(pass);
    if (apache instanceof ApacheJob.Forbidden) {
      return blocked(
          pass,
          "The Apache operator's CRD is installed, and Baton may not see whether a job of this name runs there. Let the operator get flinkdeployments and flinksessionjobs of flink.apache.org, as the chart does.");
    }
    if (apache instanceof ApacheJob.BlueGreen blueGreen) {
      return besideBlueGreen(pass, blueGreen);
    }
    if (!pass.policy.restoring().fromApache()) {
      if (apache instanceof ApacheJob.Absent) {
        return null;
      }
      // On record, so that the job does not start empty when a GitOps tool prunes that resource.
      pass.candidate = null;
      pass.upgradeFailure =
          Setbacks.forGood(
              pass,
              Reason.MIGRATION_BLOCKED,
              "The Apache operator has a job of this name. To go on from its state, set "
                  + FIELD
                  + " to true, and then suspend it. To start without that state, delete it, and then change spec.restartNonce.");
      return Report.of(Phase.WAITING, pass.upgradeFailure);
    }
    if (apache instanceof ApacheJob.Absent) {
      return blocked(
          pass,
          FIELD
              + " is set, and the Apache operator has no job of this name. Remove the field; if the job had state, name it as spec.job.initialSavepointPath.");
    }
    if (apache instanceof ApacheJob.Suspended suspended
        && suspended.savepoint() == null
        && !(suspended.stateless() && dropsState(pass))) {
      return blocked(
          pass,
          NAMESAKE
              + " was suspended without a savepoint. Resume it, and then suspend it with spec.job.upgradeMode set to savepoint."
              + (suspended.stateless()
                  ? " To start without its state, set spec.job.upgradeMode to stateless here."
                  : ""));
    }
    return null;
  }

  private static boolean dropsState(Pass pass) {
    RevisionView revision =
        pass.intent.spec() == null
            ? null
            : pass.seen.revisions().get(pass.intent.spec().revision());
    return !pass.policy.keepsState() || (revision != null && revision.savepointDirectory() == null);
  }

  /** Only the plugin moves such a job: it suspends the old one, and then names its savepoint. */
  private static @Nullable Report besideBlueGreen(Pass pass, ApacheJob.BlueGreen blueGreen) {
    if (blueGreen.suspended()
        && !pass.policy.restoring().fromApache()
        && (pass.policy.initialSavepointPath() != null || dropsState(pass))) {
      return null;
    }
    // On record, so that the job does not start empty when a GitOps tool prunes that resource.
    pass.candidate = null;
    pass.upgradeFailure =
        Setbacks.forGood(
            pass,
            Reason.MIGRATION_BLOCKED,
            "The Apache operator has a FlinkBlueGreenDeployment of this name. Delete this resource, and move the job with kubectl baton migrate. To start without its state, delete that one, and then change spec.restartNonce.");
    return Report.of(Phase.WAITING, pass.upgradeFailure);
  }

  /** What keeps a built job at its gate, and a running one from being stopped for it. */
  static @Nullable Report beforeRelease(
      Pass pass, Candidate candidate, SubmitterState gate, SubmitterState.Graph graph) {
    Report blocked = beforeFirstStart(pass);
    Run live = pass.live();
    if (blocked == null
        && pass.seen.constraints().apacheJobManager()
        && (live == null || !live.stopping())) {
      return removeJobManager(pass);
    }
    if (blocked != null
        || !(apache(pass) instanceof ApacheJob.Running running)
        || (live != null && live.stopping())) {
      return blocked;
    }
    if (pass.current != null) {
      return blocked(
          pass,
          NAMESAKE
              + " is not suspended, so its job may run, and Baton releases none beside it. Suspend or delete that resource.");
    }
    pass.elapsed(pass.now, LOOK_AGAIN);
    StateSearch.Result check = check(pass, candidate, gate, graph, running);
    if (check instanceof StateSearch.NotYet notYet) {
      return notYet.report();
    }
    Report unready = Preparation.unready(pass, candidate, gate);
    if (unready != null) {
      return unready;
    }
    String message =
        (((StateSearch.Located) check).found() == null
                ? "The job is built; its checkpoint directory holds no checkpoint of the Apache operator's job to check it against."
                : "The job is built, and fits the newest checkpoint of the Apache operator's job.")
            + (running.suspending()
                ? " Waiting for the Apache operator to finish suspending that job."
                : " Now suspend that job: set spec.job.upgradeMode to savepoint and spec.job.state to suspended in its resource.");
    if (!Reason.WAITING_FOR_APACHE.text().equals(pass.before.reason())) {
      pass.tell(Reason.WAITING_FOR_APACHE.text(), message);
    }
    return Report.of(Phase.WAITING, Reason.WAITING_FOR_APACHE, message);
  }

  /** That JobManager would run the old job again if its pod were restarted. */
  private static Report removeJobManager(Pass pass) {
    pass.act(new Action.DeleteApacheJobManager());
    pass.elapsed(pass.now, LOOK_AGAIN.dividedBy(10));
    return Report.of(
        Phase.FENCING,
        Reason.FENCING,
        "Waiting for the pod of the Apache operator's JobManager to end, since it could run the old job again.");
  }

  /** Step 3, against the checkpoints that the Apache operator's job keeps beside ours. */
  private static StateSearch.Result check(
      Pass pass,
      Candidate candidate,
      SubmitterState gate,
      SubmitterState.Graph graph,
      ApacheJob.Running running) {
    String jobId = running.jobId();
    String ours = graph.checkpointDirectory();
    if (jobId == null || ours == null || !pass.policy.keepsState()) {
      return StateSearch.Located.NOTHING;
    }
    Storage theirs =
        Storage.of(ours.replace(candidate.attempt().jobId(), jobId), null, null, false);
    Action.Search question =
        new Action.Search(
            candidate.attempt().number(),
            "apache-" + pass.intent.generation() + "-" + jobId,
            Action.Scope.RUN,
            new Action.Searched(jobId, theirs),
            null);
    SubmitterState.Answer answer = gate.answer(question.id()).orElse(null);
    return answer == null
        ? StateSearch.ask(pass, question)
        : StateSearch.judge(pass, candidate, answer, answer.error(), false);
  }

  private static Report blocked(Pass pass, String message) {
    pass.elapsed(pass.now, LOOK_AGAIN);
    return Report.of(Phase.WAITING, Reason.MIGRATION_BLOCKED, message);
  }

  private static ApacheJob apache(Pass pass) {
    return pass.seen.constraints().apache();
  }
}
