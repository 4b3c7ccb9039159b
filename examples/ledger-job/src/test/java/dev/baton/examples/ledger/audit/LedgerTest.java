package dev.baton.examples.ledger.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.examples.ledger.Booking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The end-to-end tests trust this reader, so each kind of damage must be seen by it. */
class LedgerTest {
  private final List<String> lines = new ArrayList<>();

  /** Writes from..to, 10 ms apart, with state that holds the numbers from {@code stateFrom} on. */
  private void run(String job, long startMillis, long from, long to, long stateFrom) {
    long[] totals = new long[Booking.ACCOUNTS];
    for (long number = stateFrom; number <= to; number++) {
      int account = Booking.accountOf(number);
      totals[account] += number;
      if (number >= from) {
        long millis = startMillis + 10 * (number - from);
        lines.add(new Entry(millis, job, job, number, totals[account]).toString());
      }
    }
  }

  private Ledger ledger() {
    return Ledger.parse(lines.stream());
  }

  @Test
  void cleanHandoversHaveOnlyGaps() {
    run("v2", 1500, 51, 101, 1);
    run("v1", 10, 1, 50, 1);
    run("v3", 2500, 102, 120, 1);

    assertThat(Audit.isExactlyOnce(ledger())).isTrue();
    assertThat(Audit.report(ledger()).lines())
        .containsExactly(
            "v1 wrote records 1 to 50",
            "v2 wrote records 51 to 101, after a gap of 1.00 s",
            "v3 wrote records 102 to 120, after a gap of 0.50 s",
            "Median gap: 0.75 s",
            "Records: 120. Lost: 0. Repeated: 0. Wrong totals: 0. Two runs at once: never.");
  }

  @Test
  void seesLostRecords() {
    run("v1", 0, 1, 50, 1);
    run("v2", 1000, 53, 100, 1);

    assertThat(ledger().lost()).containsExactly(51L, 52L);
    assertThat(Audit.isExactlyOnce(ledger())).isFalse();
  }

  @Test
  void recordsStillOnTheirWayThroughAnotherSubtaskAreNotLost() {
    run("v1", 0, 1, 50, 1);
    lines.remove(47);

    assertThat(ledger().lost()).isEmpty();
  }

  @Test
  void seesRepeatedRecords() {
    run("v1", 0, 1, 50, 1);
    run("v2", 1000, 49, 100, 1);

    assertThat(ledger().repeated()).containsExactly(49L, 50L);
    assertThat(Audit.isExactlyOnce(ledger())).isFalse();
  }

  @Test
  void seesLostKeyedState() {
    run("v1", 0, 1, 50, 1);
    run("v2", 1000, 51, 100, 51);

    assertThat(ledger().wrongTotals()).hasSize(50);
    assertThat(Audit.isExactlyOnce(ledger())).isFalse();
  }

  @Test
  void seesTwoRunsAtOnce() {
    run("v1", 0, 1, 50, 1);
    run("v2", 400, 51, 100, 1);

    assertThat(ledger().hasOverlappingRuns()).isTrue();
    assertThat(Audit.isExactlyOnce(ledger())).isFalse();
  }

  @Test
  void seesARestartWithinOneRun() {
    run("v1", 10, 1, 50, 1);
    run("v1", 3500, 41, 100, 1);

    Run run = ledger().run("v1").orElseThrow();
    assertThat(run.repeats()).isEqualTo(10);
    assertThat(run.longestPause(Instant.EPOCH)).isEqualTo(Duration.ofSeconds(3));
    assertThat(run.longestPause(Instant.ofEpochMilli(3500))).isEqualTo(Duration.ofMillis(10));
  }

  @Test
  void noOutputIsNoSuccess() {
    assertThat(Audit.isExactlyOnce(ledger())).isFalse();
  }

  @Test
  void skipsALineThatIsStillBeingWritten(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("a.txt"), "10 job v1 1 1\n20 job v1 2");

    assertThat(Ledger.read(directory).run("job").orElseThrow().records()).isEqualTo(1);
  }
}
