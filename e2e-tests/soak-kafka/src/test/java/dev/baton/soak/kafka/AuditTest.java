package dev.baton.soak.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AuditTest {
  private static final int RECORDS = 45;

  private final List<String> output = new ArrayList<>();

  @BeforeEach
  void writeTheRightOutput() {
    long[] totals = new long[10];
    for (int number = 1; number <= RECORDS; number++) {
      totals[number % 10] += number;
      output.add(number % 10 + " " + number + " " + totals[number % 10] + " v1");
    }
  }

  @Test
  void acceptsItInAnyOrder() {
    Collections.reverse(output);
    assertThat(faults()).isEmpty();
  }

  @Test
  void findsADuplicate() {
    output.add("2 12 14 v2");
    assertThat(faults()).containsExactly("duplicate: 2 12 14 v2");
  }

  @Test
  void findsGapsInTheMiddleAndAtTheEnd() {
    output.remove(RECORDS - 1);
    output.remove(11);
    assertThat(faults()).containsExactly("missing: 2 records, the first is 12");
  }

  @Test
  void findsLostState() {
    output.set(11, "2 12 12 v2");
    assertThat(faults()).containsExactly("the total should be 14: 2 12 12 v2");
  }

  @Test
  void findsOutputOfAVersionThatWasRolledBack() {
    output.set(11, "2 12 14 doomed2");
    assertThat(faults()).containsExactly("committed without a checkpoint: 2 12 14 doomed2");
  }

  @Test
  void findsARecordThatWasNeverFed() {
    output.add("6 46 130 v1");
    assertThat(faults()).containsExactly("never in the input: 6 46 130 v1");
  }

  private List<String> faults() {
    Audit audit = new Audit(RECORDS);
    output.forEach(audit::add);
    return audit.faults();
  }
}
