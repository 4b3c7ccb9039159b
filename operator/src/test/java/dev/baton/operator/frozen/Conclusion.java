package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.decide.model.Decision;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Turns a finished pass into a decision. The conditions are derived here and nowhere else. */
final class Conclusion {
  private static final int MESSAGE_LIMIT = 4000;

  private Conclusion() {}

  /** Lets a standing failure outrank the step that is under way, so that conditions do not flap. */
  static Report withTrouble(Pass pass, Report step) {
    String invalid = pass.intent.invalid();
    if (step.reason() == Reason.NODE_LOST && step.stalled()) {
      // No edit gets past it, so no other trouble may hide the command that does.
      return invalid == null
          ? step
          : Report.of(step.phase(), Reason.INVALID_SPEC, Report.sentence(invalid))
              .and("Meanwhile: " + step.message());
    }
    if (invalid != null) {
      return besideTheJob(
          pass, Report.of(step.phase(), Reason.INVALID_SPEC, Report.sentence(invalid)), step);
    }
    Report unavailable = InitialState.unavailable(pass, step.phase());
    if (unavailable != null) {
      return besideTheJob(pass, unavailable, step);
    }
    Candidate candidate = pass.candidate;
    boolean repairing = candidate != null && Goal.Start.of(candidate).repairs();
    boolean pastTrouble =
        candidate != null
            && !repairing
            && (candidate.checkedAt() != null || candidate.obstacle() != null || step.stalled());
    if (pass.upgradeFailure != null && !pass.policy.suspended() && !pastTrouble) {
      return besideTheJob(pass, Report.of(step.phase(), pass.upgradeFailure), step);
    }
    if (repairing
        && candidate != null
        && candidate.attempt().purpose() != Purpose.MOVE
        && !step.problem()
        && pass.recoveryFailure != null
        && pass.live() == null) {
      return Report.of(step.phase(), pass.recoveryFailure);
    }
    return (candidate != null || pass.session != null)
            && step.problem()
            && step.phase() == Phase.PREPARING
        ? besideTheJob(pass, step, step)
        : step;
  }

  /** Adds how the job itself is doing, which is the first thing that a reader wants to know. */
  private static Report besideTheJob(Pass pass, Report problem, Report step) {
    Run run = pass.current;
    if (run != null && pass.healthy(run)) {
      return problem.and("Revision " + run.attempt().version().revision() + " keeps running.");
    }
    if (pass.session != null && pass.session.serving() != null) {
      return problem.and("Cluster " + pass.session.serving() + " keeps running.");
    }
    if (run == null || step.reason() == problem.reason()) {
      return problem;
    }
    return problem.and("Meanwhile: " + step.message());
  }

  /** Too little is known to change anything. */
  static Decision undecided(Pass pass) {
    return new Decision(pass.before, List.of(), List.of(), Decision.Children.MAINTAIN, pass.wakeAt);
  }

  static Decision of(Pass pass, Report report, Decision.Children children) {
    String message =
        report.message().length() <= MESSAGE_LIMIT
            ? report.message()
            : report.message().substring(0, MESSAGE_LIMIT) + "…";
    List<StatusCondition> conditions = new ArrayList<>();
    conditions.add(condition(pass, StatusCondition.READY, report.ready(), report, message));
    if (!report.ready()) {
      conditions.add(
          condition(
              pass,
              report.stalled() ? StatusCondition.STALLED : StatusCondition.RECONCILING,
              true,
              report,
              message));
    }
    String reason = report.reason().text();
    boolean told =
        reason.equals(pass.before.reason())
            && pass.before.observedGeneration() == pass.intent.generation();
    if (report.problem()
        && !told
        && pass.notices.stream().noneMatch(notice -> notice.reason().equals(reason))) {
      pass.warn(reason, message);
    }
    ApacheStatus apache = new ApacheStatus(pass, report);
    FlinkDeploymentStatus status =
        new FlinkDeploymentStatus(
            pass.intent.generation(),
            conditions,
            report.phase().text(),
            report.ready(),
            reason,
            apache.jobStatus(),
            pass.sequence,
            pass.clusters,
            pass.candidate,
            pass.current,
            pass.fallback,
            pass.upgradeFailure,
            pass.recoveryFailure,
            pass.suspended,
            pass.session,
            pass.tenancy,
            apache.lifecycleState(),
            apache.jobManagerDeploymentStatus(),
            apache.reconciliationStatus(),
            report.problem() ? message : null,
            apache.taskManagers(),
            pass.snapshots,
            pass.retention,
            Objects.requireNonNullElse(pass.before.uid(), pass.intent.uid()),
            pass.actedOn.equals(HandledStartRequests.NOTHING) ? null : pass.actedOn,
            pass.intent.spec() == null
                ? pass.before.acceptedSettings()
                : pass.intent.settings().values());
    return new Decision(
        status,
        List.copyOf(pass.actions),
        List.copyOf(pass.notices),
        children,
        pass.wakeAt,
        pass.awaitsTurn);
  }

  private static StatusCondition condition(
      Pass pass, String type, boolean holds, Report report, String message) {
    String status = holds ? "True" : "False";
    Instant since =
        pass.before
            .condition(type)
            .filter(last -> last.status().equals(status))
            .map(StatusCondition::lastTransitionTime)
            .orElse(pass.now.truncatedTo(ChronoUnit.SECONDS));
    return new StatusCondition(
        type, status, report.reason().text(), message, pass.intent.generation(), since);
  }
}
