package dev.baton.submitter.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.submitter.attempt.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On directories laid out as Flink does. The end-to-end tests sweep real ones. */
class SweepTest {
  private static final String FIRST = "1".repeat(32);
  private static final String SECOND = "2".repeat(32);
  private static final String CURRENT = "3".repeat(32);
  private static final String STRANGER = "4".repeat(32);
  private static final String STOPS = "baton-" + SECOND + "/";
  private static final String SAVEPOINT = STOPS + "a".repeat(32) + "/savepoint-222222-aaaaaaaaaaaa";

  @TempDir Path root;

  @BeforeEach
  void layOut() throws IOException {
    for (String job : List.of(FIRST, SECOND, CURRENT, STRANGER)) {
      for (String file :
          List.of(
              "baton-attempt.json",
              "baton-names.json",
              "baton-release.json",
              "chk-7/_metadata",
              "shared/1.sst")) {
        write(job + "/" + file, "");
      }
    }
    write(SAVEPOINT + "/_metadata", "");
  }

  @Test
  void deletesPastRunsButForTheMarkOfTheFirst() throws IOException {
    write(STOPS + "b".repeat(32) + "/savepoint-222222-bbbbbbbbbbbb/unfinished", "");
    String checked = STOPS + "check-3/savepoint-222222-cccccccccccc/_metadata";
    write(checked, "");

    assertThat(sweep(List.of(), List.of())).isEmpty();

    assertThat(filesOfPastRuns())
        .containsExactly(FIRST + "/baton-release.json", SAVEPOINT + "/_metadata", checked);
    assertThat(root.resolve(SECOND)).doesNotExist();
    assertThat(root.resolve(CURRENT + "/shared/1.sst")).exists();
    assertThat(root.resolve(STRANGER + "/chk-7/_metadata")).exists();
  }

  @Test
  void deletesAPastRunsChangelogUnlessACheckpointRefersToIt() throws IOException {
    for (String job : List.of(FIRST, SECOND)) {
      write("changelog/" + job + "/dstl/changes", "");
      write(
          job + "/baton-attempt.json",
          "{\"changelogDirectory\": \"file:" + root + "/changelog/" + job + "/dstl\"}");
    }
    write(CURRENT + "/chk-7/_metadata", "/changelog/" + SECOND + "/dstl/changes");

    sweep(List.of(), List.of());

    assertThat(root.resolve("changelog/" + FIRST)).doesNotExist();
    assertThat(root.resolve("changelog/" + SECOND + "/dstl/changes")).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/cluster/applications"})
  void deletesBatonsArchivesInEachLayoutAndLeavesTheUsers(String layout) throws IOException {
    String archive = layout + "/" + SECOND + (layout.isEmpty() ? "" : "/jobs/" + SECOND);
    write("baton-archive" + archive, "");
    write("history" + archive, "");
    var orders = Json.object().put("format", 1);
    orders.putArray("pastJobs").add(SECOND);
    orders
        .putArray("directories")
        .add(root + "/baton-archive" + layout)
        .add(root + "/history" + layout);

    new Sweep(orders).run();

    assertThat(root.resolve("baton-archive" + layout)).isEmptyDirectory();
    assertThat(root.resolve("history" + archive)).exists();
  }

  @Test
  void takesNoStateForAnArchiveInADirectoryOfThatName() throws IOException {
    String checkpoint = "baton-archive/" + SECOND + "/chk-7";
    write(checkpoint + "/_metadata", "");
    write("baton-archive/" + SAVEPOINT + "/_metadata", "");
    var orders = Json.object().put("format", 1);
    orders.putArray("pastJobs").add(FIRST).add(SECOND);
    orders.putArray("directories").add(root + "/baton-archive");
    orders.putArray("keep").add(root + "/" + checkpoint);

    new Sweep(orders).run();

    assertThat(root.resolve(checkpoint + "/_metadata")).exists();
    assertThat(root.resolve("baton-archive/" + SAVEPOINT + "/_metadata")).exists();
  }

  @Test
  void leavesWhatSomeoneElseHasPutThere() throws IOException {
    write(SECOND + "/savepoint-222222-dddddddddddd/_metadata", "");
    sweep(List.of(), List.of(SAVEPOINT));

    assertThat(filesOfPastRuns())
        .contains(SECOND + "/savepoint-222222-dddddddddddd/_metadata")
        .noneMatch(file -> file.contains("chk-") || file.startsWith(STOPS));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 65_500, 65_520})
  void sparesWhatTheRunningJobRefersTo(int offset) throws IOException {
    write(
        CURRENT + "/chk-7/_metadata",
        "x".repeat(offset) + "s3://b/" + FIRST + "/shared/1.sst s3://b/" + SAVEPOINT + "/2.sst");

    assertThat(sweep(List.of(), List.of(SAVEPOINT)))
        .containsExactly("savepoint-222222-aaaaaaaaaaaa", FIRST);
    assertThat(filesOfPastRuns())
        .contains(FIRST + "/shared/1.sst", SAVEPOINT + "/_metadata")
        .noneMatch(file -> file.startsWith(SECOND));
  }

  @Test
  void sparesAKeptCheckpointAndWhatItRefersTo() throws IOException {
    write(SECOND + "/chk-7/_metadata", "/" + FIRST + "/shared/1.sst");
    List<String> before = filesOfPastRuns();

    assertThat(sweep(List.of(SECOND + "/chk-7"), List.of())).containsExactly(FIRST);
    assertThat(filesOfPastRuns()).isEqualTo(before);
  }

  @Test
  void deletesNothingIfItCannotSeeTheRunningJobsCheckpoint() throws IOException {
    Files.delete(root.resolve(CURRENT + "/chk-7/_metadata"));
    List<String> before = filesOfPastRuns();

    assertThatThrownBy(() -> sweep(List.of(), List.of(SAVEPOINT)))
        .hasMessageContaining("sees none");
    assertThat(filesOfPastRuns()).isEqualTo(before);
  }

  @Test
  void disposesOfNothingButASavepoint() {
    assertThatThrownBy(() -> sweep(List.of(), List.of(STRANGER)))
        .hasMessageContaining("is not deleted");
    assertThat(root.resolve(STRANGER)).isNotEmptyDirectory();
  }

  private List<String> sweep(List<String> keep, List<String> dispose) throws IOException {
    String base = "file:" + root + "/";
    var orders = Json.object().put("format", 1).put("witness", base + CURRENT);
    orders.putArray("pastJobs").add(FIRST).add(SECOND);
    orders.putArray("directories").add(base);
    keep.stream().map(base::concat).forEach(orders.putArray("keep").add(base + CURRENT)::add);
    dispose.stream().map(base::concat).forEach(orders.putArray("dispose")::add);
    return new Sweep(orders).run();
  }

  private List<String> filesOfPastRuns() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> root.relativize(file).toString())
          .filter(file -> !file.startsWith(CURRENT) && !file.startsWith(STRANGER))
          .sorted()
          .collect(Collectors.toList());
    }
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text);
  }
}
