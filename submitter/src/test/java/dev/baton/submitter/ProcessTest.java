package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.attempt.Json;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessTest {
  @Test
  void outlivesSystemExitHidesSecretsAndEndsOnSigterm(@TempDir Path directory) throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path attempt =
        Files.write(
            directory.resolve("attempt.json"),
            Json.bytes(
                Caller.attempt(new JobID(), port, List.of("exit=the login is s3cr3t, sorry"))));
    Files.writeString(directory.resolve("config.yaml"), "parallelism.default: 1\n");
    Path secrets = Files.createDirectory(directory.resolve("secrets"));
    Files.writeString(secrets.resolve("0"), "s3cr3t\n");
    Path log = directory.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Submitter.class.getName(),
                attempt.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "FLINK_CONF_DIR",
                directory.toString(),
                "FLINK_HOME",
                directory.toString(),
                "BATON_POD_UID",
                Caller.POD,
                "BATON_DIR",
                directory.toString()));
    Process process = builder.start();
    try {
      Caller caller = new Caller(port);

      assertThat(caller.awaitFailure("PROGRAM"))
          .contains("System.exit", "at example.CountingJob.main(");
      assertThat(caller.search(null, null).path("error").isNull()).isTrue();
      assertThat(log).content().contains("the login is ******, sorry").doesNotContain("s3cr3t");

      process.destroy();
      assertThat(process.onExit().get(30, TimeUnit.SECONDS).exitValue()).isEqualTo(143);
    } finally {
      process.destroyForcibly();
    }
  }
}
