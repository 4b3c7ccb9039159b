package dev.baton.api.config;

import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.ResourceSpec;
import java.util.Optional;

/** The total memory of a Flink process. */
public final class ProcessMemory {
  private ProcessMemory() {}

  public static Optional<Long> of(Role role, FlinkDeploymentSpec spec, FlinkOptions options) {
    return role.resource(spec)
        .map(ResourceSpec::memory)
        .map(text -> Sizes.parse(text).orElseThrow())
        .or(() -> options.size(role.memoryOption("process.size")))
        .or(
            () ->
                options
                    .size(role.memoryOption("flink.size"))
                    .map(flink -> withJvm(role, options, flink)));
  }

  private static long withJvm(Role role, FlinkOptions options, long flink) {
    long base =
        flink + options.size(role.memoryOption("jvm-metaspace.size")).orElse(256 * Sizes.MEBIBYTE);
    double fraction =
        options.decimal(role.memoryOption("jvm-overhead.fraction")).orElse(0.1).floatValue();
    long min = options.size(role.memoryOption("jvm-overhead.min")).orElse(192 * Sizes.MEBIBYTE);
    long max = options.size(role.memoryOption("jvm-overhead.max")).orElse(1024 * Sizes.MEBIBYTE);
    return base + Math.max(min, Math.min(max, (long) (base * fraction / (1 - fraction))));
  }
}
