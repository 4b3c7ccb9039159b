package dev.baton.testjob;

import org.apache.flink.table.functions.ScalarFunction;

/** A function for SQL: a booking and its total as one line of text. */
public final class JoinWords extends ScalarFunction {
  private static final long serialVersionUID = 1;

  public String eval(Integer account, Long number, Long total, String label) {
    return account + " " + number + " " + total + " " + label;
  }
}
