package dev.baton.submitter.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobArchiveTest {
  private static final String ARCHIVE =
      """
      {"archive": [{"path": "/jobs/a1", "json": "{\\"state\\": \\"FINISHED\\"}"}]}
      """;

  @ParameterizedTest
  @CsvSource({
    "baton-archive, a1",
    "baton-archive/cluster/applications, a1/jobs/a1",
    "history, a1",
    "history/cluster/applications, a1/jobs/a1",
    "history/applications, a1"
  })
  void anArchiveIsFoundInEitherLayoutOnceItIsWritten(String name, String file, @TempDir Path root)
      throws IOException {
    Path directory = root.resolve(name);
    assertThat(JobArchive.read(directory.toString(), "a1")).isEmpty();

    Files.createDirectories(directory.resolve(file).getParent());
    assertThat(JobArchive.read(directory.toString(), "a1")).isEmpty();

    Files.writeString(directory.resolve(file), ARCHIVE);
    assertThat(JobArchive.read(directory.toString(), "a1").map(JobArchive::state))
        .contains("FINISHED");
  }
}
