package dev.baton.api.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotValidatorTest {
  private static final String JOB = "jobReference: {name: orders}, ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        JOB + "savepoint: {}",
        JOB + "checkpoint: {}",
        JOB + "savepoint: {path: /flink-data/extra-savepoints}",
        "savepoint: {path: /flink-data/savepoint-1a2b3c, alreadyExists: true}",
        "savepoint: {path: 's3://a/b', alreadyExists: true}",
        "jobReference: {kind: FlinkSessionJob, name: a.b}, savepoint: {formatType: NATIVE}"
      })
  void admits(String spec) {
    assertThat(SnapshotValidator.validate(spec(spec)))
        .isEqualTo(new Findings(List.of(), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "savepoint: {} | spec.jobReference",
        JOB + "backoffLimit: 1 | spec",
        JOB + "savepoint: {}, checkpoint: {} | spec",
        JOB + "savepoint: {path: savepoints} | spec.savepoint.path",
        JOB + "savepoint: {path: 'file://state/savepoints'} | spec.savepoint.path",
        JOB + "savepoint: {path: 's3:/bucket/savepoints'} | spec.savepoint.path",
        JOB + "savepoint: {alreadyExists: true} | spec.savepoint.path",
        "jobReference: {kind: Deployment, name: a}, savepoint: {} | spec.jobReference.kind",
        "jobReference: {name: ../a}, savepoint: {} | spec.jobReference.name"
      })
  void refusesByName(String spec, String field) {
    assertThat(SnapshotValidator.validate(spec(spec)).errors())
        .extracting(Finding::path)
        .containsExactly(field);
  }

  @Test
  void warnsThatItDeletesNoSavepointOfOthers() {
    assertThat(
            SnapshotValidator.validate(
                    spec(
                        "savepoint: {path: 's3://a/b', alreadyExists: true, disposeOnDelete: true}"))
                .warnings())
        .extracting(Finding::path)
        .containsExactly("spec.savepoint.disposeOnDelete");
  }

  @Test
  void onlyWhatIsReadAfterwardsCanChange() {
    FlinkStateSnapshotSpec old = spec(JOB + "savepoint: {}");
    assertThat(
            SnapshotValidator.validateChange(
                    old, spec(JOB + "savepoint: {disposeOnDelete: false}, backoffLimit: 0"))
                .errors())
        .isEmpty();
    assertThat(SnapshotValidator.validateChange(old, spec(JOB + "checkpoint: {}")).errors())
        .hasSize(1);
  }

  private static FlinkStateSnapshotSpec spec(String fields) {
    return new KubernetesSerialization()
        .unmarshal("---\n{" + fields + "}", FlinkStateSnapshotSpec.class);
  }
}
