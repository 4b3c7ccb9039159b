package dev.baton.operator.decide;

import dev.baton.operator.decide.candidate.CandidateFailures;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.JobStop;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.step.Step;
import java.util.List;

/**
 * A row of the {@link Lifecycle}: a step, with the goal that it serves, its phase, and the
 * conditions that must all hold.
 *
 * @param partOfStop whether a stop that is under way goes on while this step waits
 */
record Row<G extends Goal>(
    Class<G> goal, Step<? super G> step, Phase phase, List<When> when, boolean partOfStop) {

  static <G extends Goal> Row<G> row(
      Class<G> goal, Step<? super G> step, Phase phase, When... when) {
    return new Row<>(goal, step, phase, List.of(when), false);
  }

  static <G extends Goal> Row<G> stopRow(
      Class<G> goal, Step<? super G> step, Phase phase, When... when) {
    return new Row<>(goal, step, phase, List.of(when), true);
  }

  /** Takes the rows that apply, until one waits or drops the candidate. */
  static Summary walk(List<Row<?>> table, Draft draft, Goal goal) {
    for (Row<?> row : table) {
      Verdict verdict = row.take(draft, goal);
      if (verdict instanceof Verdict.Wait wait) {
        if (!row.partOfStop()) {
          JobStop.callOff(draft);
        }
        return wait.summary(row.phase());
      }
      if (verdict instanceof Verdict.Drop drop) {
        JobStop.callOff(draft);
        return new Summary(Phase.WAITING, CandidateFailures.record(draft, drop));
      }
    }
    throw new IllegalStateException("The table has no row that waits for " + goal + ".");
  }

  private Verdict take(Draft draft, Goal chosen) {
    return goal.isInstance(chosen) && when.stream().allMatch(each -> each.holds(draft, chosen))
        ? step.take(draft, goal.cast(chosen))
        : Verdict.done();
  }
}
