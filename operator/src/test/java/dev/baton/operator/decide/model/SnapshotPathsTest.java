package dev.baton.operator.decide.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotPathsTest {
  @ParameterizedTest
  @CsvSource({
    "s3://b/a/savepoint-012345-6789abcdef01, s3a://c/savepoint-012345-6789abcdef01/, true",
    "s3://b/january/state, s3a://b//january/state/_metadata, true",
    "file:/january/state, file:///january/state, true",
    "hdfs:///january/state, hdfs://host:8020/january/state, true",
    "s3://b/january/state, s3://b/february/state, false",
    "s3://b/january//chk-5, s3://b/february//chk-5, false"
  })
  void aSnapshotIsKnownHoweverItsPathIsWritten(String one, String other, boolean same) {
    assertThat(SnapshotPaths.identity(one).equals(SnapshotPaths.identity(other))).isEqualTo(same);
  }

  @ParameterizedTest
  @CsvSource({
    "s3://b/job/chk-5, true",
    "s3://b/job/chk-5/_metadata, true",
    "s3://chk-state/savepoint-012345-6789abcdef01, false",
    "s3://b/chk-5/savepoint-012345-6789abcdef01, false"
  })
  void onlyItsOwnNameMakesASnapshotACheckpoint(String path, boolean checkpoint) {
    assertThat(SnapshotPaths.isCheckpoint(path)).isEqualTo(checkpoint);
  }
}
