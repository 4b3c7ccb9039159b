package dev.baton.examples.ledger.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * Audits the job's output, given on standard input. Exits with 1 unless every record was processed
 * exactly once, by one run at a time.
 */
public final class Audit {
  private Audit() {}

  public static void main(String[] args) {
    Ledger ledger =
        Ledger.parse(new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines());
    System.out.print(report(ledger));
    System.exit(isExactlyOnce(ledger) ? 0 : 1);
  }

  static boolean isExactlyOnce(Ledger ledger) {
    return !ledger.runs().isEmpty()
        && ledger.lost().isEmpty()
        && ledger.repeated().isEmpty()
        && ledger.wrongTotals().isEmpty()
        && !ledger.hasOverlappingRuns();
  }

  static String report(Ledger ledger) {
    StringBuilder report = new StringBuilder();
    List<Run> runs = ledger.runs();
    List<Duration> gaps = ledger.gaps();
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      report.append(run.label() + " wrote records " + run.lowest() + " to " + run.highest());
      report.append(i == 0 ? "\n" : ", after a gap of " + seconds(gaps.get(i - 1)) + "\n");
    }
    if (gaps.size() > 1) {
      report.append("Median gap: " + seconds(median(gaps)) + "\n");
    }
    return report
        .append("Records: " + runs.stream().mapToLong(Run::records).sum())
        .append(". Lost: " + ledger.lost().size())
        .append(". Repeated: " + ledger.repeated().size())
        .append(". Wrong totals: " + ledger.wrongTotals().size())
        .append(". Two runs at once: " + (ledger.hasOverlappingRuns() ? "YES" : "never") + ".\n")
        .toString();
  }

  private static Duration median(List<Duration> durations) {
    Duration[] sorted = durations.stream().sorted().toArray(Duration[]::new);
    return sorted[(sorted.length - 1) / 2].plus(sorted[sorted.length / 2]).dividedBy(2);
  }

  private static String seconds(Duration duration) {
    return String.format(Locale.ROOT, "%.2f s", duration.toMillis() / 1000.0);
  }
}
