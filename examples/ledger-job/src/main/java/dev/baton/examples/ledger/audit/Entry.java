package dev.baton.examples.ledger.audit;

import dev.baton.examples.ledger.Booking;

/** One line of output: when it was written, by which job and version, the number and the total. */
public final class Entry {
  final long millis;
  final String jobId;
  final String label;
  final long number;
  final long total;

  public Entry(long millis, String jobId, String label, long number, long total) {
    this.millis = millis;
    this.jobId = jobId;
    this.label = label;
    this.number = number;
    this.total = total;
  }

  static Entry parse(String line) {
    String[] fields = line.split(" ", -1);
    if (fields.length != 5) {
      throw new IllegalArgumentException("not a line of the ledger: '" + line + "'");
    }
    return new Entry(
        Long.parseLong(fields[0]),
        fields[1],
        fields[2],
        Long.parseLong(fields[3]),
        Long.parseLong(fields[4]));
  }

  /** Whether the total is number + (number - 8) + (number - 16) + ..., each exactly once. */
  boolean hasRightTotal() {
    long terms = (number - 1) / Booking.ACCOUNTS + 1;
    long first = number - (terms - 1) * Booking.ACCOUNTS;
    return total == terms * (first + number) / 2;
  }

  @Override
  public String toString() {
    return millis + " " + jobId + " " + label + " " + number + " " + total;
  }
}
