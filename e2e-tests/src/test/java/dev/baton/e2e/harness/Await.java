package dev.baton.e2e.harness;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waiting on conditions. Whatever a condition throws ends the wait at once. */
public final class Await {
  /** Only a bound for a test that is failing: far more than any step needs on a busy machine. */
  public static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("e2e.patienceSeconds", 240));

  private Await() {}

  public static void until(String what, Callable<Boolean> condition) {
    polling(what).atMost(PATIENCE).until(condition);
  }

  public static <T> T present(String what, Callable<Optional<T>> value) {
    return polling(what).atMost(PATIENCE).until(value, Optional::isPresent).orElseThrow();
  }

  /** Waits until the assertions pass. */
  public static void untilAsserted(String what, ThrowingRunnable assertions) {
    polling(what).atMost(PATIENCE).untilAsserted(assertions);
  }

  /** Shows that something does not happen: fails the first time that the assertions do. */
  public static void throughout(Duration period, String what, ThrowingRunnable assertions) {
    long end = System.nanoTime() + period.toNanos();
    polling(what)
        .atMost(period.plus(PATIENCE))
        .until(
            () -> {
              boolean over = System.nanoTime() - end >= 0;
              try {
                assertions.run();
              } catch (Throwable failure) {
                throw new AssertionError("it did not hold that " + what + ": " + failure, failure);
              }
              return over;
            });
  }

  private static ConditionFactory polling(String what) {
    // Tests run side by side, so another thread's exception is not this wait's business.
    return Awaitility.await(what)
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250));
  }
}
