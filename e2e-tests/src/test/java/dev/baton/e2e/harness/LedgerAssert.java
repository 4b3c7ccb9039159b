package dev.baton.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.examples.ledger.audit.Ledger;
import dev.baton.examples.ledger.audit.Run;
import java.util.List;

/** What a job's output must show. */
public final class LedgerAssert {
  private final Ledger ledger;

  private LedgerAssert(Ledger ledger) {
    this.ledger = ledger;
  }

  /** Begins with what always holds: no record or keyed state lost, and never two runs at once. */
  public static LedgerAssert assertIntact(DeployedJob job) {
    Ledger ledger = job.ledger();
    assertThat(ledger.runs()).as("runs").isNotEmpty();
    assertThat(ledger.lost()).as("lost records").isEmpty();
    assertThat(ledger.wrongTotals()).as("records with a wrong total").isEmpty();
    assertThat(ledger.hasOverlappingRuns()).as("two runs at once").isFalse();
    return new LedgerAssert(ledger);
  }

  public LedgerAssert repeatsNothing() {
    assertThat(ledger.repeated()).as("repeated records").isEmpty();
    return this;
  }

  /** For a job with one task: not even a restart within one run has overlapped what it replaced. */
  public LedgerAssert hasOneWriterAtATime(DeployedJob job) {
    List<Run> writers = job.writers();
    for (int i = 1; i < writers.size(); i++) {
      assertThat(writers.get(i).start())
          .as("the start of %s after %s", writers.get(i), writers.get(i - 1))
          .isAfterOrEqualTo(writers.get(i - 1).end());
    }
    return this;
  }

  /** These versions wrote records, in this order, and no others. */
  public LedgerAssert hasRuns(String... labels) {
    assertThat(ledger.runs()).extracting(Run::label).containsExactly(labels);
    return this;
  }

  /** The later run began with the very next record after the earlier one's last. */
  public LedgerAssert handsOver(Run earlier, Run later) {
    assertThat(now(later).lowest())
        .as("the first record of " + now(later) + " after " + now(earlier))
        .isEqualTo(now(earlier).highest() + 1);
    return this;
  }

  /** The run began from state that holds this record: neither empty, nor older. */
  public LedgerAssert resumesAfter(long checkpointed, Run run) {
    assertThat(now(run).lowest()).as("the first record of " + run).isGreaterThan(checkpointed);
    return this;
  }

  public LedgerAssert startsEmpty(Run run) {
    assertThat(now(run).lowest()).as("the first record of " + run).isEqualTo(1);
    return this;
  }

  private Run now(Run run) {
    return ledger.run(run.jobId()).orElseThrow();
  }
}
