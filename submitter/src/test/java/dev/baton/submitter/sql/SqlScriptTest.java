package dev.baton.submitter.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.submitter.report.Problem;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SqlScriptTest {

  private static List<String> parse(String script, String value) throws Problem {
    return SqlScript.parse(script, Map.of("v", value)).stream()
        .map(statement -> statement.line + ":" + statement.text)
        .toList();
  }

  @Test
  void splitsOnlyAtSemicolonsOutsideQuotesAndComments() throws Problem {
    assertThat(
            parse(
                "\uFEFF-- it's; one\r\nA 'x;''y' `z;`;\r\n/* ; */ B /*+ H('a') */ C/**/D;;\nE", ""))
        .containsExactly("2:A 'x;''y' `z;`", "3:B /*+ H('a') */ C D", "4:E");
  }

  @Test
  void aValueStaysText() throws Problem {
    assertThat(parse("A '${v}' `${v}` '${other}'", "'; DROP ${v} $1 `"))
        .containsExactly("1:A '''; DROP ${v} $1 `' `'; DROP ${v} $1 ``` '${other}'");
    assertThat(parse("LIMIT ${v}", "10")).containsExactly("1:LIMIT 10");
  }

  @Test
  void namesTheLineOfAMistakeAndNeverAValue() {
    assertThatThrownBy(() -> parse("A;\nB ${v}", "hunter 2"))
        .hasMessageContainingAll("Line 2", "${v}")
        .hasMessageNotContaining("hunter");
    assertThatThrownBy(() -> parse("\n\nA 'b", "")).hasMessageContaining("Line 3");
  }
}
