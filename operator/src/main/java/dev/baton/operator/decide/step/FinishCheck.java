package dev.baton.operator.decide.step;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.PassedCheck;
import dev.baton.api.status.Run;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult;
import dev.baton.operator.decide.restore.StorageQueries;
import dev.baton.operator.decide.status.JobSummary;
import dev.baton.operator.observation.SubmitterState.Answer;
import dev.baton.operator.observation.SubmitterState.Opening;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * For a resource that only checks its spec: compares the built job with the state that it would
 * start from as the other resource's next version. The step is never done, so no release follows.
 * {@code kubectl baton check} makes such a resource.
 */
public final class FinishCheck implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    FlinkDeploymentStatus other = draft.observed().constraints().checkedAgainst();
    Run run = other == null ? null : other.current();
    boolean fromNamedState =
        other == null
            || run == null
            || other.actedOnSoFar().isNewRedeploy(goal.version().savepointRedeployNonce());
    String named = InitialState.path(draft);
    if (fromNamedState && named == null && draft.policy().namesInitialState()) {
      return Verdict.waiting(InitialState.unavailable(draft));
    }
    Action.Search question =
        run == null || fromNamedState
            ? question(draft, null, named)
            : draft.policy().keepsState() && !Reruns.finished(run)
                ? newestOf(draft, run)
                : question(draft, null, null);
    SearchResult result = StorageQueries.search(draft, goal.origin(), question);
    if (!(result instanceof SearchResult.Located located)) {
      return result.verdict();
    }
    Opening opening =
        draft
            .candidate()
            .builtJob()
            .submitter()
            .answer(question.id())
            .map(Answer::opening)
            .orElse(null);
    if (opening == null && draft.policy().rollout().checkOpensOperators()) {
      return Verdict.dropForGood(
          Reason.OPEN_FAILED, "The submitter has not opened the operators. Check again.");
    }
    if (opening != null && !opening.failures().isEmpty()) {
      return Verdict.dropForGood(
          Reason.OPEN_FAILED,
          Report.sentence(
              opening.failures().stream().map(Report::sentence).collect(Collectors.joining(" "))));
    }
    RestorePoint point = located.point();
    List<String> findings = new ArrayList<>();
    findings.add(
        point.found() == null
            ? "main() builds a job, which would start with no state."
            : "main() builds a job that fits the state in " + point.found().path() + ".");
    if (point.warning() != null) {
      findings.add("It " + point.warning().message());
    } else if (point.partial()) {
      findings.add(
          "It starts without the state that matches no operator, as allowNonRestoredState lets it.");
    }
    findings.addAll(draft.candidate().builtJob().submitter().warnings());
    if (opening != null) {
      findings.add(opened(opening.opened()));
      findings.addAll(opening.untried());
    }

    draft
        .versions()
        .recordPassedCheck(
            new PassedCheck(
                draft.intent().generation(),
                Report.sentence(String.join(" ", findings)),
                opening == null ? null : opening.opened()));
    draft.candidate().discard();
    return Verdict.waiting(JobSummary.of(draft));
  }

  private static String opened(int operators) {
    return switch (operators) {
      case 0 -> "No operator was opened.";
      case 1 -> "1 stateful operator has opened.";
      default -> operators + " stateful operators have opened.";
    };
  }

  private static Action.Search newestOf(Draft draft, Run run) {
    if (run.end() != null && run.end().savepoint() != null) {
      return question(draft, null, run.end().savepoint());
    }
    Action.NextSnapshot next =
        run.end() != null
            ? Action.NextSnapshot.NONE
            : StopMethods.usualSnapshot(draft.policy(), run);
    StoredSnapshot source = run.launch().restoredFrom();
    return question(
        draft,
        run.storage().recorded()
            ? new Action.Searched(run.attempt().jobId(), run.storage(), run.stop() == null, next)
            : null,
        source == null ? null : source.path());
  }

  private static Action.Search question(
      Draft draft, Action.@Nullable Searched run, @Nullable String otherwise) {
    String id = "check-" + draft.intent().generation() + "-" + Ids.hex(run + " " + otherwise);
    return new Action.Search(
        draft.candidate().attempt().number(), id, Action.Scope.RUN, run, otherwise);
  }
}
