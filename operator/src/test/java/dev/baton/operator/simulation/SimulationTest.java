package dev.baton.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/**
 * Runs the simulator's histories. A failure prints its seed and its history: each edit, fault,
 * status write, request and change in Flink, with the simulated time.
 *
 * <p>Any change to the operator or the model changes what a seed means, so a bug is kept as a named
 * test in {@code NeverStuckTest} or {@code DeciderTest}.
 */
class SimulationTest {
  private static final Long ONE_SEED = Long.getLong("simulation.seed");
  private static final long FIRST_SEED = Long.getLong("simulation.from", 0);
  private static final long HISTORIES = Long.getLong("simulation.histories", 160);
  private static final String THEME = System.getProperty("simulation.theme");

  /** A search for a situation or a planted bug gives up at this seed. */
  private static final long LAST_SEED = 20_000;

  /** By the name of a situation or a planted bug, a seed that found it the last time. */
  private static final Properties HINTS = hints();

  @Test
  void everyHistoryKeepsThePromises() {
    if (ONE_SEED != null) {
      System.out.print(History.log(ONE_SEED, PlantedBug.NONE));
      run(ONE_SEED);
      return;
    }
    Map<Situation, Integer> counts = new EnumMap<>(Situation.class);
    LongStream.iterate(FIRST_SEED, seed -> seed + 1)
        .filter(seed -> THEME == null || Theme.of(seed) == Theme.valueOf(THEME))
        .limit(HISTORIES)
        .forEach(seed -> run(seed).forEach(situation -> counts.merge(situation, 1, Integer::sum)));
    System.out.println(HISTORIES + " histories reached " + counts);

    Set<Situation> missing = EnumSet.allOf(Situation.class);
    missing.removeAll(counts.keySet());
    for (Situation situation : Situation.values()) {
      hint(situation)
          .filter(seed -> missing.contains(situation))
          .forEach(seed -> missing.removeAll(run(seed)));
    }
    for (long seed = HISTORIES; seed < LAST_SEED && !missing.isEmpty(); seed++) {
      for (Situation situation : run(seed)) {
        if (missing.remove(situation)) {
          suggestHint(situation, seed);
        }
      }
    }
    assertThat(missing).as("the situations that no history reaches").isEmpty();
  }

  @Test
  void aSeedAlwaysGivesTheSameHistory() {
    Set<String> logs = new HashSet<>();
    // These are of every setting, and of nearly every theme.
    for (long seed = 0; seed < 40; seed += 5) {
      String log = History.log(seed, PlantedBug.NONE);
      assertThat(History.log(seed, PlantedBug.NONE)).isEqualTo(log);
      assertThat(logs.add(log)).as("whether seed %d has a history of its own", seed).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "NONE")
  void catches(PlantedBug bug) {
    LongStream ofItsTheme =
        LongStream.range(0, LAST_SEED).filter(seed -> Theme.of(seed) == bug.theme);
    for (long seed : LongStream.concat(hint(bug), ofItsTheme).toArray()) {
      Violation violation = violation(seed, bug);
      if (violation != null && violation.promise == bug.breaks) {
        assertThat(History.log(seed, bug)).endsWith(violation + "\n");
        run(seed); // Without the bug the same seed passes.
        suggestHint(bug, seed);
        return;
      }
    }
    fail(bug + " never broke " + bug.breaks);
  }

  private static Violation violation(long seed, PlantedBug bug) {
    try {
      History.run(seed, bug);
      return null;
    } catch (Violation violation) {
      return violation;
    }
  }

  private static Set<Situation> run(long seed) {
    try {
      return History.run(seed, PlantedBug.NONE);
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          History.log(seed, PlantedBug.NONE) + "Replay with -Dsimulation.seed=" + seed, e);
    }
  }

  private static LongStream hint(Enum<?> sought) {
    return Stream.ofNullable(HINTS.getProperty(sought.name())).mapToLong(Long::parseLong);
  }

  private static void suggestHint(Enum<?> sought, long seed) {
    if (hint(sought).noneMatch(known -> known == seed)) {
      System.out.println("Put this in seeds.properties to save the search: " + sought + "=" + seed);
    }
  }

  private static Properties hints() {
    try (InputStream in = SimulationTest.class.getResourceAsStream("seeds.properties")) {
      Properties hints = new Properties();
      hints.load(in);
      return hints;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
