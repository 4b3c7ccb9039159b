package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Verdict;

/**
 * One step of the life cycle. It keeps no state of its own, is harmless to take again, and never
 * calls another step: only the table says what follows what.
 *
 * @param <G> the goals that it can serve
 */
public interface Step<G extends Goal> {
  Verdict take(Draft draft, G goal);
}
