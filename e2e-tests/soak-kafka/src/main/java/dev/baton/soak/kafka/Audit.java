package dev.baton.soak.kafka;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Compares the job's output, in any order, with what a number of input records must give. */
final class Audit {
  private final int expected;
  private final BitSet seen = new BitSet();
  private final Set<String> versions = new HashSet<>();
  private final List<String> faults = new ArrayList<>();

  Audit(int expected) {
    this.expected = expected;
  }

  /** Takes "account number total label". */
  void add(String line) {
    String[] fields = line.split(" ", -1);
    int number = Integer.parseInt(fields[1]);
    if (number < 1 || number > expected) {
      faults.add("never in the input: " + line);
      return;
    }
    if (seen.get(number)) {
      faults.add("duplicate: " + line);
    }
    if (Long.parseLong(fields[2]) != Books.total(number)) {
      faults.add("the total should be " + Books.total(number) + ": " + line);
    }
    if (fields[3].startsWith("doomed")) {
      faults.add("committed without a checkpoint: " + line);
    }
    seen.set(number);
    versions.add(fields[3]);
  }

  int missing() {
    return expected - seen.cardinality();
  }

  boolean complete() {
    return missing() == 0;
  }

  int versions() {
    return versions.size();
  }

  List<String> faults() {
    List<String> all = new ArrayList<>(faults);
    if (!complete()) {
      all.add(0, "missing: %d records, the first is %d".formatted(missing(), seen.nextClearBit(1)));
    }
    return all;
  }
}
