package dev.baton.api.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.Specs;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.apache.flink.runtime.jobmanager.JobManagerProcessUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProcessMemoryTest {
  /** Each option that takes part, with the largest value to try: mebibytes, or 1 for a fraction. */
  private static final Map<String, Integer> COMMON =
      Map.of(
          "process.size",
          5000,
          "flink.size",
          4000,
          "jvm-metaspace.size",
          400,
          "jvm-overhead.min",
          400,
          "jvm-overhead.max",
          2000,
          "jvm-overhead.fraction",
          1);

  private static final Map<Role, Map<String, Integer>> OWN =
      Map.of(
          Role.JOB_MANAGER, Map.of("heap.size", 2000, "off-heap.size", 400),
          Role.TASK_MANAGER,
              Map.of(
                  "task.heap.size",
                  1500,
                  "task.off-heap.size",
                  300,
                  "framework.heap.size",
                  200,
                  "framework.off-heap.size",
                  200,
                  "managed.size",
                  1500,
                  "managed.fraction",
                  1,
                  "network.min",
                  200,
                  "network.max",
                  1500,
                  "network.fraction",
                  1));

  @ParameterizedTest
  @EnumSource(Role.class)
  void agreesWithFlinkOnWhatStartsAndHowLargeItIs(Role role) {
    Random random = new Random(7);
    Map<String, Integer> parts = new TreeMap<>(COMMON);
    parts.putAll(OWN.get(role));
    FlinkDeploymentSpec noSizes = Specs.spec("{jobManager: null, taskManager: null}");
    int started = 0;
    for (int i = 0; i < 10_000; i++) {
      Map<String, String> options = new TreeMap<>();
      parts.forEach(
          (part, largest) -> {
            if (random.nextInt(part.equals("process.size") ? 2 : 4) == 0) {
              options.put(
                  role.memoryOption(part),
                  largest == 1
                      ? Double.toString(random.nextInt(-2, 105) / 100.0)
                      : random.nextInt(1, largest) + "m");
            }
          });
      ProcessMemory.Outcome outcome =
          new ProcessMemory(role, FlinkOptions.of(Specs.JSON.<JsonNode>valueToTree(options)))
              .of(noSizes);
      Optional<Long> ours =
          outcome instanceof ProcessMemory.Fits fits ? Optional.of(fits.bytes()) : Optional.empty();
      assertThat(ours).as("%s gives %s", options, outcome).isEqualTo(flinks(role, options));
      if (ours.isPresent()) {
        started++;
        // The pods are given the total beside the user's own options.
        options.put(role.memoryOption("process.size"), Sizes.format(ours.get()));
        assertThat(flinks(role, options)).as("%s", options).isEqualTo(ours);
      }
    }
    assertThat(started).isBetween(1_000, 9_000);
  }

  private static Optional<Long> flinks(Role role, Map<String, String> options) {
    Configuration configuration = Configuration.fromMap(options);
    try {
      if (role == Role.TASK_MANAGER) {
        return Optional.of(
            TaskExecutorProcessUtils.processSpecFromConfig(configuration)
                .getTotalProcessMemorySize()
                .getBytes());
      }
      return Optional.of(JobManagerProcessUtils.processSpecFromConfig(configuration))
          // Flink lets a heap of zero through, and the JVM then refuses it.
          .filter(spec -> spec.getJvmHeapMemorySize().getBytes() > 0)
          .map(spec -> spec.getTotalProcessMemorySize().getBytes());
    } catch (IllegalConfigurationException | IllegalArgumentException refused) {
      return Optional.empty();
    }
  }
}
