package dev.baton.operator.observe.poll;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HealthCheckTest {

  private static final Instant START = Instant.EPOCH;
  private final HealthCheck check =
      new HealthCheck(3, Duration.ofSeconds(60), Duration.ofSeconds(100));

  @Test
  void countsRestartsWithinOneWindow() {
    HealthCheck.Window first = check.next(null, 10L, START);
    assertThat(check.healthCheckFailure(first, 13L, null, START.plusSeconds(50))).isNull();
    assertThat(check.healthCheckFailure(first, 14L, null, START.plusSeconds(50)))
        .contains("restarted");

    Instant later = START.plusSeconds(61);
    assertThat(check.healthCheckFailure(check.next(first, 14L, later), 14L, null, later)).isNull();
  }

  @Test
  void givesAJobAWholeWindowFromWhenItIsFirstSeen() {
    HealthCheck.Window window = check.next(null, null, START);

    assertThat(
            check.healthCheckFailure(window, null, START.minusSeconds(900), START.plusSeconds(99)))
        .isNull();
    assertThat(
            check.healthCheckFailure(window, null, START.plusSeconds(50), START.plusSeconds(101)))
        .isNull();
    assertThat(check.healthCheckFailure(window, null, null, START.plusSeconds(101)))
        .contains("no checkpoint");
  }
}
