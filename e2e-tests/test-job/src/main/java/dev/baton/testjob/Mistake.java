package dev.baton.testjob;

import java.util.Locale;
import java.util.Optional;

/** What is wrong with a version of the test job, as its argument {@code --mistake} names it. */
enum Mistake {
  NONE,
  /** The totals are keyed by a text, and no longer by a number. */
  KEY_TYPE,
  /** The totals are kept as text. */
  STATE_TYPE,
  /** The totals are kept under another name. */
  STATE_NAME,
  /** An operator throws in open(). */
  OPEN,
  /** An operator throws on every record. */
  RECORDS,
  /** An operator reads a file that does not exist. */
  PATH,
  /** An operator connects to a port of its own pod on which nothing listens. */
  PORT;

  static Mistake named(Optional<String> argument) {
    return valueOf(argument.orElse("none").toUpperCase(Locale.ROOT).replace('-', '_'));
  }
}
