package dev.baton.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class SimulationTest {
  private static final Long ONE_SEED = Long.getLong("simulation.seed");
  private static final long FIRST_SEED = Long.getLong("simulation.from", 0);
  private static final long HISTORIES = Long.getLong("simulation.histories", 10_000);

  /** The rarest situations come up a few times in this many histories. */
  private static final long ENOUGH_FOR_COVERAGE = 10_000;

  @Test
  void everyHistoryKeepsThePromises() {
    if (ONE_SEED != null) {
      System.out.print(History.tell(ONE_SEED, PlantedBug.NONE));
      run(ONE_SEED);
      return;
    }
    Map<Situation, Integer> counts = new EnumMap<>(Situation.class);
    for (long seed = FIRST_SEED; seed < FIRST_SEED + HISTORIES; seed++) {
      run(seed).forEach(situation -> counts.merge(situation, 1, Integer::sum));
    }
    System.out.println(HISTORIES + " histories reached " + counts);
    if (HISTORIES >= ENOUGH_FOR_COVERAGE) {
      assertThat(counts).containsKeys(Situation.values());
    }
  }

  @Test
  void aSeedAlwaysGivesTheSameHistory() {
    for (long seed = 0; seed < 20; seed++) {
      assertThat(History.tell(seed, PlantedBug.NONE))
          .isEqualTo(History.tell(seed, PlantedBug.NONE))
          .isNotEqualTo(History.tell(seed + 1, PlantedBug.NONE));
    }
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "NONE")
  void catches(PlantedBug bug) {
    for (long seed = 0; seed < 50_000; seed++) {
      try {
        History.run(seed, bug);
      } catch (Violation violation) {
        if (violation.promise == bug.breaks) {
          assertThat(History.tell(seed, bug)).endsWith(violation + "\n");
          run(seed); // Without the bug the same seed passes.
          System.out.println(bug + " is caught by seed " + seed + ": " + violation.getMessage());
          return;
        }
      }
    }
    fail(bug + " never broke " + bug.breaks);
  }

  private static Set<Situation> run(long seed) {
    try {
      return History.run(seed, PlantedBug.NONE);
    } catch (RuntimeException e) {
      throw new AssertionError(
          History.tell(seed, PlantedBug.NONE) + "Replay with -Dsimulation.seed=" + seed, e);
    }
  }
}
