package dev.baton.submitter.assumptions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint;
import org.apache.flink.runtime.taskexecutor.TaskExecutorResourceUtils;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JobManager in a process of its own, so that it can be killed under its TaskManager. */
class LostJobManagerTest {
  @TempDir private Path directory;

  @Test
  void tasksRunOnUntilTheHeartbeatTimesOut() throws Exception {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
    Rest rest = new Rest(freePort());
    Configuration configuration = configuration(rest.port());
    TaskManagerRunner taskManager =
        new TaskManagerRunner(
            TaskExecutorResourceUtils.adjustForLocalExecution(new Configuration(configuration)),
            PluginUtils.createPluginManagerFromRootFolder(configuration),
            TaskManagerRunner::createTaskExecutorService);
    Process jobManager = startJobManager(configuration);
    try {
      taskManager.start();
      await().ignoreExceptions().until(() -> rest.get("/overview").path("slots-total").asInt() > 0);
      Probe probe = Probe.start(rest.port(), Long.MAX_VALUE, Map.of());

      jobManager.destroyForcibly().waitFor();
      long recordsAtItsDeath = probe.records.get();

      await().until(() -> !probe.open);
      assertThat(probe.records.get()).isGreaterThan(recordsAtItsDeath + 100);
      assertThat(probe.starts).hasValue(1);
    } finally {
      jobManager.destroyForcibly();
      taskManager.close();
    }
  }

  private Configuration configuration(int restPort) throws IOException {
    Configuration configuration = new Configuration();
    for (String option :
        List.of(
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host",
            "rest.address",
            "rest.bind-address")) {
      configuration.setString(option, "127.0.0.1");
    }
    Map.of(
            "rest.port", String.valueOf(restPort),
            "jobmanager.rpc.port", String.valueOf(freePort()),
            "heartbeat.interval", "500 ms",
            "heartbeat.timeout", "6 s",
            "cluster.registration.error-delay", "200 ms",
            "io.tmp.dirs", directory.toString(),
            "web.tmpdir", directory.toString())
        .forEach(configuration::setString);
    return configuration;
  }

  private Process startJobManager(Configuration configuration) throws IOException {
    Files.write(
        directory.resolve("config.yaml"),
        configuration.toMap().entrySet().stream()
            .map(option -> option.getKey() + ": '" + option.getValue() + "'")
            .toList());
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            StandaloneSessionClusterEntrypoint.class.getName(),
            "--configDir",
            directory.toString())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("jobmanager.log").toFile())
        .start();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
