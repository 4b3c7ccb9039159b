package dev.baton.bench.autoscale;

import dev.baton.bench.Samples;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Arguments: the load, the namespace and the rivals, which run one after the other. The last run of
 * each rival is kept, so the chart shows those of earlier calls too.
 */
public final class AutoscaleBench {
  /** What one subtask processes in a second at the target utilization. */
  private static final double RECORDS_PER_SLOT = 100 * 0.7;

  private AutoscaleBench() {}

  public static void main(String[] args) throws IOException {
    LoadShape shape = LoadShape.named(args[0]);
    Path data = Path.of(Objects.requireNonNull(System.getenv("FLINK_DATA"), "FLINK_DATA"));
    Path results = Files.createDirectories(Path.of("target/bench/autoscale-" + args[0]));
    try (KubernetesClient client =
        new KubernetesClientBuilder()
            .editOrNewConfig()
            .withNamespace(args[1])
            .endConfig()
            .build()) {
      for (Rival rival : Stream.of(args).skip(2).map(Rival::named).toList()) {
        ScaledJob.Run run = new ScaledJob(client, rival, shape, data).run();
        report(rival, run);
        Files.write(
            results.resolve(rival.label() + ".csv"),
            run.seconds().stream().map(Second::toLine).toList());
      }
    }
    Map<Rival, List<Second>> runs = new EnumMap<>(Rival.class);
    for (Rival rival : Rival.values()) {
      Path file = results.resolve(rival.label() + ".csv");
      if (Files.exists(file)) {
        runs.put(rival, Files.readAllLines(file).stream().map(Second::parse).toList());
      }
    }
    System.out.println(
        "The runs are drawn in "
            + Files.writeString(results.resolve("chart.svg"), LoadChart.of(runs)));
  }

  private static void report(Rival rival, ScaledJob.Run run) {
    List<Second> seconds = run.seconds();
    int behindUntil =
        IntStream.range(0, seconds.size())
                .filter(second -> seconds.get(second).delay() > ScaledJob.CAUGHT_UP.toSeconds())
                .max()
                .orElse(-1)
            + 1;
    System.out.printf(
        Locale.ROOT,
        """
        %s: lost no record, and wrote %d again
          parallelisms: %s
          pauses: %s s
          worst delay: %.1f s
          backlog gone: %s
          slot-seconds: %.2f times the ideal
        """,
        rival.label(),
        run.output().repeated(),
        run.output().parallelisms(),
        run.output().pauses().stream().map(Samples::seconds).toList(),
        seconds.stream().mapToDouble(Second::delay).max().orElseThrow(),
        behindUntil == seconds.size()
            ? "not within " + behindUntil + " s"
            : "after " + behindUntil + " s",
        seconds.stream().mapToInt(Second::slots).sum()
            * RECORDS_PER_SLOT
            / seconds.stream().mapToDouble(Second::load).sum());
  }
}
