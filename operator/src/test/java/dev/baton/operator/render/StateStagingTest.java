package dev.baton.operator.render;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateStagingTest {
  private static final String IMPORT = "state.backend.rocksdb.use-ingest-db-restore-mode";

  @ParameterizedTest
  @CsvSource({
    "v2_2, rocksdb, , true",
    "v2_3, RocksDB, , true",
    "v2_2, rocksdb, false, false",
    "v2_2, hashmap, , ''",
    "v2_1, rocksdb, , ''",
    "v2_9, rocksdb, , ''"
  })
  void databasesAreMergedByImportWhereThatIsTestedUnlessTheUserSaysOtherwise(
      String version, String backend, String users, String expected) {
    Rendering rendering =
        Rendering.of(
            "{flinkVersion: %s, flinkConfiguration: {state.backend.type: %s%s}}"
                .formatted(version, backend, users == null ? "" : ", " + IMPORT + ": " + users));

    assertThat(Rendering.yaml(rendering.files().get("config.yaml")).path(IMPORT).asText())
        .isEqualTo(expected);
  }
}
