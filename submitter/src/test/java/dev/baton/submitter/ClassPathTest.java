package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The options that give a job more jars and files. */
class ClassPathTest {
  private static final Flink FLINK = Flink.INSTANCE;
  private static final String LIST = "user.artifacts.artifact-list";

  @AfterEach
  void endRuns() {
    Run.endAll();
  }

  @Test
  void anEntryMayBeSpeltInEveryWayAndRepeatTheJobsJar() throws Exception {
    Path extra = Programs.libraryJar(FLINK.root.resolve("class path"), "OnClassPath");
    String spellings =
        String.join(
            ";",
            FLINK.jar.toUri().toString(),
            "file://" + extra,
            extra.toUri().toString(),
            "local://" + extra,
            extra.toString());
    Run run =
        new Run(
            attempt -> {}, Map.of("pipeline.classpaths", spellings), "load=example.OnClassPath");
    run.caller.awaitPhase("HOLDING");

    run.start(null);

    // A TaskManager compares the class path only when it starts a job's second task.
    assertThat(FLINK.cluster.getArchivedExecutionGraph(run.job).get().getFailureInfo()).isNull();
    assertThat(run.counts()).startsWith(1L);
  }

  @Test
  void theArtifactListAddsJarsAndFiles() throws Exception {
    Path directory = FLINK.root.resolve("artifacts");
    Path present = Programs.libraryJar(directory, "Present");
    Path fetched = Programs.libraryJar(directory, "Fetched");
    Path rules = Files.writeString(directory.resolve("rules.txt"), "some rules");
    Run run =
        new Run(
            attempt -> {},
            Map.of(
                LIST,
                "local://" + present + ";entropy:" + fetched + ";entropy:" + rules,
                "user.artifacts.base-dir",
                directory.resolve("base").toString()),
            "load=example.Present,example.Fetched");
    run.caller.awaitPhase("HOLDING");

    assertThat(directory.resolve("base/team/orders/rules.txt")).hasContent("some rules");
    assertThat(run.start(null).counts()).startsWith(1L);
  }

  @Test
  void anArtifactThatCannotBeHadIsNamed() throws Exception {
    assertThat(failureOf("local:///absent.jar")).contains("/absent.jar", LIST);
    assertThat(failureOf("http://127.0.0.1:1/a.jar?key=hunter2"))
        .contains("a.jar", "raw-http-enabled")
        .doesNotContain("hunter2");
  }

  private static String failureOf(String list) throws Exception {
    return new Run(attempt -> {}, Map.of(LIST, list)).caller.awaitFailure("PROGRAM");
  }
}
