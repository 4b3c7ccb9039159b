package dev.baton.soak.kafka;

/** What the input is: the numbers 1, 2, 3, ..., booked to the accounts in turn. */
final class Books {
  static final String INPUT = "bookings";
  static final String OUTPUT = "totals";
  static final int PARTITIONS = 2;

  private static final int ACCOUNTS = 10;

  private Books() {}

  static int account(long number) {
    return (int) (number % ACCOUNTS);
  }

  /** The sum of the numbers in this one's account, up to and including it. */
  static long total(long number) {
    long earlier = (number - 1) / ACCOUNTS;
    long first = number - earlier * ACCOUNTS;
    return (earlier + 1) * (first + number) / 2;
  }
}
