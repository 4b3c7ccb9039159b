package dev.baton.api.config;

import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.JobSpec;
import java.util.Optional;
import java.util.regex.Pattern;

/** The job's parallelism, and the TaskManagers and slots that it runs on. */
public record Scale(int parallelism, int slotsPerTaskManager, int taskManagers) {
  /** Flink's upper bound on any parallelism. */
  public static final int MAX_PARALLELISM = 32768;

  private static final Pattern OVERRIDE = Pattern.compile(":[\\s'\"]{0,9}([0-9]{1,9})");

  public static Scale of(FlinkDeploymentSpec spec, FlinkOptions options) {
    int slots = Math.max(1, options.integer(OptionKeys.SLOTS).orElse(1));
    Optional<Integer> replicas = Role.TASK_MANAGER.replicas(spec);
    if (replicas.isPresent()) {
      return new Scale(
          (int) Math.min(Integer.MAX_VALUE, (long) replicas.get() * slots), slots, replicas.get());
    }
    int parallelism =
        Optional.ofNullable(spec.job())
            .map(JobSpec::parallelism)
            .filter(given -> given > 0)
            .or(() -> options.integer(OptionKeys.PARALLELISM))
            .orElse(1);
    int widest = Math.max(parallelism, widestOverride(options));
    return new Scale(parallelism, slots, (widest - 1) / slots + 1);
  }

  /** The highest parallelism that the options give any one vertex, or 0. */
  public static int widestOverride(FlinkOptions options) {
    return OVERRIDE
        .matcher(options.get(OptionKeys.PARALLELISM_OVERRIDES).orElse(""))
        .results()
        .mapToInt(found -> Integer.parseInt(found.group(1)))
        .max()
        .orElse(0);
  }
}
