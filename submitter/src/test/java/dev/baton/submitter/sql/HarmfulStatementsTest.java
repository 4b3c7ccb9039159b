package dev.baton.submitter.sql;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HarmfulStatementsTest {
  private final HarmfulStatements inMemory = new HarmfulStatements("memory", "hive"::equals, false);
  private final HarmfulStatements inHive = new HarmfulStatements("hive", "hive"::equals, false);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE hive.shop.orders",
        "drop view if exists `hive` . `a.b`.`c d`",
        "DROP DATABASE hive.shop CASCADE",
        "DROP MATERIALIZED TABLE hive.shop.orders",
        "ALTER TABLE hive.shop.orders DROP PARTITION (day = 1)",
        "ALTER TABLE hive.shop.orders\nRENAME TO old",
        "CREATE OR REPLACE TABLE hive.shop.orders AS SELECT 1",
        "TRUNCATE TABLE orders",
        "DELETE FROM orders",
        "UPDATE orders SET total = 0",
        "CALL sys.expire_snapshots('orders')"
      })
  void areRefusedWhateverTheCurrentCatalog(String statement) {
    assertThatThrownBy(() -> inMemory.refuse(statement)).hasMessageContaining("is refused");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE IF EXISTS orders",
        "DROP TABLE shop.orders",
        "DROP FUNCTION tax",
        "DROP DATABASE shop",
        "ALTER VIEW recent AS SELECT 1",
        "ALTER FUNCTION tax AS 'com.example.Tax'",
        "ALTER TABLE orders RESET ('path')",
        "ALTER TABLE orders MODIFY total INT"
      })
  void areRefusedOnlyWhereTheyWouldLast(String statement) {
    assertThatCode(() -> inMemory.refuse(statement)).doesNotThrowAnyException();
    assertThatThrownBy(() -> inHive.refuse(statement)).hasMessageContaining("in the catalog hive");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TEMPORARY TABLE orders",
        "DROP TABLE memory.shop.orders",
        "DROP CATALOG other",
        "CREATE TABLE IF NOT EXISTS `drop` (id INT)",
        "ALTER TABLE orders SET ('on-error' = 'drop')",
        "ALTER TABLE orders ADD gross AS total * 2",
        "USE CATALOG memory"
      })
  void destroyNothing(String statement) {
    assertThatCode(() -> inHive.refuse(statement)).doesNotThrowAnyException();
  }
}
