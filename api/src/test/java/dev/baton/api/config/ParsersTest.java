package dev.baton.api.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.Specs;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.TimeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our parsers must accept exactly what Flink's do, with the same meaning. */
class ParsersTest {
  private final Random random = new Random(20_240_101);

  @Test
  void sizesAgreeWithFlink() {
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      String text =
          amount(
              "",
              "b",
              "bytes",
              "k",
              "kb",
              "kibibytes",
              "m",
              "mb",
              "mebibytes",
              "g",
              "gb",
              "gibibytes",
              "t",
              "tb",
              "tebibytes",
              "gi",
              "mib",
              "p",
              "x");
      Optional<Long> flinks = attempt(() -> MemorySize.parseBytes(text));
      assertThat(Sizes.parseAsFlink(text).stream().boxed().findAny()).as(text).isEqualTo(flinks);
      if (flinks.isPresent()) {
        accepted++;
        assertThat(MemorySize.parseBytes(Sizes.format(flinks.get()))).isEqualTo(flinks.get());
      }
    }
    assertThat(accepted).isBetween(2_000, 18_000);
  }

  @Test
  void durationsAgreeWithFlink() {
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      String text =
          i % 10 == 0
              ? pick("PT", "P", "pt", "-PT", "P1DT")
                  + random.nextInt(100)
                  + pick("M", "S", "D", ".5S", "")
              : amount(
                  "",
                  "d",
                  "day",
                  "days",
                  "h",
                  "hour",
                  "hours",
                  "m",
                  "min",
                  "mins",
                  "minute",
                  "minutes",
                  "s",
                  "sec",
                  "secs",
                  "second",
                  "seconds",
                  "ms",
                  "milli",
                  "millis",
                  "milliseconds",
                  "µs",
                  "us",
                  "micros",
                  "microsecond",
                  "ns",
                  "nanos",
                  "nanoseconds",
                  "w");
      Optional<Duration> flinks = attempt(() -> TimeUtils.parseDuration(text));
      assertThat(Durations.parse(text)).as(text).isEqualTo(flinks);
      accepted += flinks.isPresent() ? 1 : 0;
    }
    assertThat(accepted).isBetween(2_000, 18_000);
  }

  @Test
  void flinkReadsAListBackItemByItem() {
    for (int i = 0; i < 5_000; i++) {
      List<String> items =
          Stream.generate(
                  () ->
                      Stream.generate(
                              () ->
                                  pick(
                                      "a", "b", " ", ";", "'", "\"", ",", ":", "#", "$", "[", "]",
                                      "-", "\n", "é", "流"))
                          .limit(random.nextInt(1, 6))
                          .collect(Collectors.joining()))
              .limit(random.nextInt(1, 4))
              .toList();
      FlinkOptions options =
          FlinkOptions.of(Specs.JSON.<JsonNode>valueToTree(Map.of("list", items)));
      assertThat(
              Configuration.fromMap(options.asMap())
                  .get(ConfigOptions.key("list").stringType().asList().noDefaultValue()))
          .isEqualTo(items);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2048m,2147483648",
    "2g,2147483648",
    "2G,2147483648",
    "2 GB,2147483648",
    "2Gi,2147483648",
    "2048Mi,2147483648",
    "2 GiB,2147483648",
    "1.5Gi,1610612736",
    "1.5g,1500000000"
  })
  void sizesAsPeopleWriteThem(String text, long bytes) {
    assertThat(Sizes.parse(text)).hasValue(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0.5|0.5",
        "\"0.50\"|0.5",
        "500m|0.5",
        "1|1",
        "1.0|1",
        "1000m|1",
        "10|10",
        "0.0001|0.001"
      })
  void equalAmountsOfCpuAreEqual(String yaml, BigDecimal cores) {
    assertThat(Cpus.parse(Specs.yaml(yaml))).contains(cores);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "0m", "two", "1 core", "1.0e+300", "true", "[1]", "{}"})
  void whatIsNoAmountOfCpu(String yaml) {
    assertThat(Cpus.parse(Specs.yaml(yaml))).isEmpty();
  }

  private String amount(String... units) {
    String number =
        pick(
            Integer.toString(random.nextInt(5000)),
            "0" + random.nextInt(10),
            Long.toString(random.nextLong() >>> random.nextInt(1, 64)),
            pick("", "-1", "+1", "1.5", "1e3", "1 0"));
    String unit = pick(units);
    return pick("", "", " ")
        + number
        + pick("", "", " ", "\t")
        + (random.nextBoolean() ? unit : unit.toUpperCase(Locale.ROOT))
        + pick("", "", " ");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static <T> Optional<T> attempt(Supplier<T> parser) {
    try {
      return Optional.of(parser.get());
    } catch (IllegalArgumentException refused) {
      return Optional.empty();
    }
  }
}
