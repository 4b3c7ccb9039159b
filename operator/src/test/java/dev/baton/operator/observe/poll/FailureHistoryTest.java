package dev.baton.operator.observe.poll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.operator.observation.TaskFailure;
import dev.baton.operator.observation.TaskFailure.Kind;
import dev.baton.operator.observe.workload.Redaction;
import dev.baton.operator.remote.FailedCheckpoints;
import dev.baton.operator.remote.FlinkQueries.JobSummary;
import dev.baton.operator.remote.FlinkQueries.Snapshots;
import dev.baton.operator.remote.FlinkQueries.Thrown;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureHistoryTest {
  private static final Redaction NOTHING_HIDDEN = new Redaction(false, List.of());

  private static List<TaskFailure> poll(
      List<TaskFailure> known, long restoredAt, long... thrownAt) {
    return FailureHistory.merge(
        known,
        LongStream.of(thrownAt)
            .mapToObj(
                at -> new Thrown(Instant.ofEpochMilli(at), "java.lang.IllegalStateException: bug"))
            .toList(),
        new JobSummary(
            "RESTARTING",
            false,
            Instant.EPOCH,
            Duration.ofMillis(Math.max(thrownAt[0], restoredAt) + 1),
            Instant.EPOCH),
        new Snapshots(
            null,
            null,
            false,
            null,
            null,
            null,
            Instant.ofEpochMilli(restoredAt),
            FailedCheckpoints.NONE),
        NOTHING_HIDDEN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PERMANENT    | org.apache.flink.util.StateMigrationException: The new state serializer must not be incompatible
          PERMANENT    | java.lang.ClassNotFoundException: com.example.Basket
          PERMANENT    | org.apache.flink.util.SerializedThrowable: java.lang.NoSuchMethodError: a.b()
          SURROUNDINGS | java.net.ConnectException: Connection refused
          SURROUNDINGS | java.nio.file.FileSystemException: /out/1: No space left on device
          SURROUNDINGS | org.apache.kafka.common.errors.TimeoutException: Topic not present in metadata
          SURROUNDINGS | com.amazonaws.services.s3.model.AmazonS3Exception: Slow Down
          SURROUNDINGS | org.apache.flink.util.FlinkExpectedException: The TaskExecutor is shutting down.
          SURROUNDINGS | org.apache.flink.runtime.jobmaster.JobMasterException: TaskManager with id a is no longer reachable.
          SURROUNDINGS | org.apache.flink.util.FlinkRuntimeException: Exceeded checkpoint tolerable failure threshold.
          OTHER        | java.lang.NullPointerException
          OTHER        | java.io.EOFException
          OTHER        | java.net.URISyntaxException: Illegal character
          OTHER        | com.fasterxml.jackson.core.JsonParseException: Unexpected character
          OTHER        | java.lang.IllegalStateException: the TaskManager timed out, says the user
          """)
  void theRootCauseSaysWhetherAFailureWillPass(Kind kind, String root) {
    String wrapped =
        "java.io.IOException: Could not restore\n\tat a.B.c(B.java:1)\nCaused by: "
            + root
            + "\n\tat a.B.d(B.java:2)\n";

    assertThat(FailureKinds.of(wrapped)).isEqualTo(kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.nio.file.AccessDeniedException: /opt/nowhere",
        "java.nio.file.NoSuchFileException: /etc/rates.csv",
        "java.nio.file.FileSystemException: /opt/out: Read-only file system",
        "java.io.FileNotFoundException: /data/x",
        "java.io.IOException: Mkdirs failed to create /opt/nowhere",
        "java.net.UnknownHostException: kafak",
        "com.amazonaws.services.s3.model.AmazonS3Exception: Forbidden (Service: Amazon S3; Status Code: 403;"
      })
  void aWrongNameOrRightIsTheVersionsFaultUnlessItIsOfTheStateStorage(String root) {
    assertThat(FailureKinds.of(root + "\n\tat com.example.Sink.write(Sink.java:1)\n"))
        .isEqualTo(Kind.OTHER);
    assertThat(
            FailureKinds.of(
                root
                    + "\n\tat org.apache.flink.runtime.state.filesystem.FileStateHandle.openInputStream(FileStateHandle.java:1)\n"))
        .isEqualTo(Kind.SURROUNDINGS);
  }

  @Test
  void aSecondRestartCountsBeforeFlinksCacheShowsItAndOnlyOnce() {
    List<TaskFailure> first = poll(poll(List.of(), 500, 1000), 500, 1000);
    assertThat(first).hasSize(1);

    List<TaskFailure> second = poll(poll(first, 2000, 1000), 2000, 1000);
    assertThat(second).hasSize(2);

    assertThat(poll(second, 2000, 2200, 1000)).hasSize(2);
  }

  @Test
  void aQuickCrashLoopKeepsItsBeginning() {
    List<TaskFailure> failures = List.of();
    for (long at = 1000; at <= 300_000; at += 1000) {
      failures = poll(failures, at - 100, at);
    }

    assertThat(failures)
        .hasSizeLessThan(20)
        .first()
        .extracting(TaskFailure::at)
        .isEqualTo(Instant.ofEpochSecond(1));
  }
}
