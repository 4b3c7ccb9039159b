package dev.baton.submitter.sql;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SingleJobTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t WITH ('connector' = 'print') AS SELECT 1; INSERT INTO u SELECT 1;",
        "INSERT INTO u SELECT 1; create or replace table t as (select 1);",
        "CREATE TABLE t AS SELECT 1; CREATE TABLE u AS SELECT 2;",
        "EXECUTE PLAN '/plan.json'; INSERT INTO u SELECT 1;"
      })
  void aSecondJobIsRefused(String script) {
    assertThatThrownBy(() -> SingleJob.require(SqlScript.parse(script, Map.of())))
        .hasMessageContaining("starts a job of its own");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE s (n INT); CREATE TABLE t AS SELECT * FROM s; -- the end",
        "CREATE TABLE `as` (n INT, m AS CAST(n AS BIGINT)) COMMENT 'as is'; INSERT INTO u SELECT 1;",
        "CREATE VIEW v AS SELECT 1; INSERT INTO t SELECT * FROM v; INSERT INTO u SELECT * FROM v;"
      })
  void oneJobIsAccepted(String script) {
    assertThatCode(() -> SingleJob.require(SqlScript.parse(script, Map.of())))
        .doesNotThrowAnyException();
  }
}
