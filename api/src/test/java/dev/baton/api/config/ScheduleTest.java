package dev.baton.api.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static final Instant LAST = Instant.parse("2026-03-01T03:00:00.250Z");

  @ParameterizedTest
  @CsvSource({
    "6 h, 2026-03-01T09:00:00.250Z",
    "0 0 3 * * ?, 2026-03-02T03:00:00Z",
    "*/10 * * * * ?, 2026-03-01T03:00:10Z",
    "* * * * * ?, 2026-03-01T03:00:01Z",
    "0 30 1 ? * MON, 2026-03-02T01:30:00Z"
  })
  void isDueAfterTheLastTime(String text, Instant next) {
    assertThat(Schedule.parse(text).orElseThrow().after(LAST)).contains(next);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "0 s", "9999999 d", "0 0 3 * * ? 2020", "0 0 3 30 2 ?"})
  void isNeverDue(String text) {
    assertThat(Schedule.parse(text).orElseThrow().after(LAST)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"daily", "0 3 * * *", "0 0 25 * * ?", "-5 min"})
  void isRefused(String text) {
    assertThat(Schedule.parse(text)).isEmpty();
  }
}
