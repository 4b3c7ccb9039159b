package dev.baton.api.config;

import static dev.baton.api.config.AutoscalerOption.BOUNDARY;
import static dev.baton.api.config.AutoscalerOption.BUSY_TIME;
import static dev.baton.api.config.AutoscalerOption.CATCH_UP;
import static dev.baton.api.config.AutoscalerOption.CHECKS_STEPS;
import static dev.baton.api.config.AutoscalerOption.CPU_QUOTA;
import static dev.baton.api.config.AutoscalerOption.DOWN_FACTOR;
import static dev.baton.api.config.AutoscalerOption.ENABLED;
import static dev.baton.api.config.AutoscalerOption.EXCLUDED_PERIODS;
import static dev.baton.api.config.AutoscalerOption.EXCLUDED_VERTICES;
import static dev.baton.api.config.AutoscalerOption.LAG_THRESHOLD;
import static dev.baton.api.config.AutoscalerOption.LEAST_GAIN;
import static dev.baton.api.config.AutoscalerOption.MAX;
import static dev.baton.api.config.AutoscalerOption.MAX_PARALLELISM;
import static dev.baton.api.config.AutoscalerOption.MEMORY_QUOTA;
import static dev.baton.api.config.AutoscalerOption.METRICS_WINDOW;
import static dev.baton.api.config.AutoscalerOption.MIN;
import static dev.baton.api.config.AutoscalerOption.MIN_PARALLELISM;
import static dev.baton.api.config.AutoscalerOption.RESTART_TIME;
import static dev.baton.api.config.AutoscalerOption.SCALE_DOWN_INTERVAL;
import static dev.baton.api.config.AutoscalerOption.SCALING_ENABLED;
import static dev.baton.api.config.AutoscalerOption.SCHEDULE;
import static dev.baton.api.config.AutoscalerOption.STABILIZATION;
import static dev.baton.api.config.AutoscalerOption.TARGET;
import static dev.baton.api.config.AutoscalerOption.UP_FACTOR;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the spec says to the autoscaler.
 *
 * @param applies false if it only advises
 * @param leastGain the share of the expected gain in throughput below which a step is undone; empty
 *     if none is
 */
public record AutoscalerPolicy(
    boolean enabled,
    boolean applies,
    Utilization utilization,
    Bounds bounds,
    Windows windows,
    List<TimePeriod> excludedPeriods,
    List<Floor> schedule,
    Optional<Double> leastGain,
    @Nullable Long resetNonce) {

  /**
   * The share of its time that a subtask is to be busy.
   *
   * @param ofBusiest whether the busiest subtask counts, and not the average
   */
  public record Utilization(double target, double min, double max, boolean ofBusiest) {
    static Utilization of(FlinkOptions options) {
      double target = decimal(options, TARGET).filter(value -> value > 0).orElse(0.7);
      Optional<Double> boundary = decimal(options, BOUNDARY);
      return new Utilization(
          target,
          decimal(options, MIN).orElse(target - boundary.orElse(0.3)),
          decimal(options, MAX).orElse(Math.min(1, target + boundary.orElse(0.2))),
          options.get(BUSY_TIME.keyIn(options)).filter("avg"::equalsIgnoreCase).isEmpty());
    }
  }

  /**
   * How far a vertex and the cluster may go.
   *
   * @param downFactor the largest share of a vertex's parallelism that one step takes away
   * @param upFactor the largest share that one step adds
   */
  public record Bounds(
      int minParallelism,
      int maxParallelism,
      double downFactor,
      double upFactor,
      Set<String> excludedVertices,
      Optional<Double> cpuQuota,
      Optional<Long> memoryQuota) {
    static Bounds of(FlinkOptions options) {
      int min = Math.max(1, options.integer(MIN_PARALLELISM.keyIn(options)).orElse(1));
      return new Bounds(
          min,
          Math.max(min, options.integer(MAX_PARALLELISM.keyIn(options)).orElse(200)),
          decimal(options, DOWN_FACTOR).orElse(1.0),
          decimal(options, UP_FACTOR).orElse((double) Scale.MAX_PARALLELISM),
          items(options, EXCLUDED_VERTICES).stream()
              .map(id -> id.toLowerCase(Locale.ROOT))
              .collect(Collectors.toUnmodifiableSet()),
          options.get(CPU_QUOTA.keyIn(options)).flatMap(Cpus::parse).map(BigDecimal::doubleValue),
          options
              .get(MEMORY_QUOTA.keyIn(options))
              .map(Sizes::parse)
              .filter(OptionalLong::isPresent)
              .map(OptionalLong::getAsLong));
    }
  }

  /** Those that are empty follow what a rescale of the job costs. */
  public record Windows(
      Optional<Duration> stabilization,
      Optional<Duration> metrics,
      Optional<Duration> scaleDown,
      Optional<Duration> catchUp,
      Optional<Duration> restart,
      Duration lagThreshold) {
    static Windows of(FlinkOptions options) {
      Function<AutoscalerOption, Optional<Duration>> read =
          option -> Policy.duration(options, option.keyIn(options));
      return new Windows(
          read.apply(STABILIZATION),
          read.apply(METRICS_WINDOW),
          read.apply(SCALE_DOWN_INTERVAL),
          read.apply(CATCH_UP),
          read.apply(RESTART_TIME),
          read.apply(LAG_THRESHOLD).orElse(Duration.ofMinutes(5)));
    }
  }

  /** The fewest slots that the job has during a period. */
  public record Floor(TimePeriod period, int slots) {
    /** Reads {@code PERIOD=SLOTS}. */
    public static Optional<Floor> parse(String text) {
      String[] parts = text.split("=", -1);
      return parts.length == 2 && parts[1].strip().matches("[1-9][0-9]{0,4}")
          ? TimePeriod.parse(parts[0])
              .map(period -> new Floor(period, Integer.parseInt(parts[1].strip())))
          : Optional.empty();
    }
  }

  static AutoscalerPolicy of(FlinkOptions options) {
    return new AutoscalerPolicy(
        options.flag(ENABLED.keyIn(options)).orElse(false),
        options.flag(SCALING_ENABLED.keyIn(options)).orElse(true),
        Utilization.of(options),
        Bounds.of(options),
        Windows.of(options),
        items(options, EXCLUDED_PERIODS).stream()
            .flatMap(item -> TimePeriod.parse(item).stream())
            .toList(),
        items(options, SCHEDULE).stream().flatMap(item -> Floor.parse(item).stream()).toList(),
        options.flag(CHECKS_STEPS.keyIn(options)).orElse(true)
            ? decimal(options, LEAST_GAIN).or(() -> Optional.of(0.25))
            : Optional.empty(),
        options.longInteger(PolicySettings.AUTOSCALER_RESET_NONCE).orElse(null));
  }

  /** The items of a list, which semicolons separate or which is written as in YAML. */
  public static List<String> items(FlinkOptions options, AutoscalerOption option) {
    return options.get(option.keyIn(options)).map(OptionMaps::list).orElse(List.of());
  }

  private static Optional<Double> decimal(FlinkOptions options, AutoscalerOption option) {
    return options.decimal(option.keyIn(options));
  }
}
