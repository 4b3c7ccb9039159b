package dev.baton.examples.ledger;

/** A number, and the total of its account once it is added. Shaped as a Flink POJO. */
public final class Booking {
  public static final int ACCOUNTS = 8;

  public long number;
  public long total;

  public Booking() {}

  public Booking(long number, long total) {
    this.number = number;
    this.total = total;
  }

  public static int accountOf(long number) {
    return (int) (number % ACCOUNTS);
  }
}
