package dev.baton.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SamplesTest {
  @Test
  void percentilesAreValuesThatWereMeasured() {
    Samples seven = new Samples(Stream.of(7, 1, 5, 3, 2, 6, 4).map(Duration::ofSeconds).toList());
    Samples twoHundred =
        new Samples(LongStream.rangeClosed(1, 200).mapToObj(Duration::ofMillis).toList());

    assertThat(seven).hasToString("median 4.00 s, worst 7.00 s of 7");
    assertThat(twoHundred.percentile(99)).hasMillis(198);
  }
}
