package dev.baton.api.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.Specs;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionMapsTest {

  @ParameterizedTest
  @ValueSource(
      strings = {"a:http://x/y,b:1", " a : 'http://x/y' , \"b\": 1,", "{a: \"http://x/y\", b: 1}"})
  void readsAMapInEachNotation(String text) {
    assertThat(OptionMaps.parse(text)).hasValue(Map.of("a", "http://x/y", "b", "1"));
  }

  @Test
  void quotesProtectSeparators() {
    assertThat(OptionMaps.parse("a:'it''s, b:2',c:it's"))
        .hasValue(Map.of("a", "it's, b:2", "c", "it's"));
    assertThat(OptionMaps.list("'a;b';c")).containsExactly("a;b", "c");
    assertThat(OptionMaps.list("[{k: v, l: w}, {k: x}]")).containsExactly("{k: v, l: w}", "{k: x}");
  }

  @Test
  void nestedOptionsAreEntriesToo() {
    FlinkOptions options = FlinkOptions.of(Specs.yaml("{m: 'a:1', m.example.com/b: 2, mm: 'c:3'}"));

    assertThat(OptionMaps.of(options, "m")).isEqualTo(Map.of("a", "1", "example.com/b", "2"));
  }
}
