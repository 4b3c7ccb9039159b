package dev.baton.api.config;

import dev.baton.api.spec.FlinkDeploymentSpec;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * Divides a process's memory as Flink does when it starts, to learn its total and whether Flink
 * will accept it.
 */
public final class ProcessMemory {
  /** Far above any machine, and low enough that no sum here overflows. */
  public static final long MAX_BYTES = 1L << 50;

  private static final long MB = Sizes.MEBIBYTE;

  /** What Flink makes of the memory settings. */
  public sealed interface Outcome {}

  /** Flink starts, with this total process size. */
  public record Fits(long bytes) implements Outcome {}

  /** Nothing gives the process a size. */
  public record Missing() implements Outcome {}

  /** Flink refuses to start. */
  public record Impossible(String reason) implements Outcome {}

  private static final class DoesNotFit extends Exception {
    private static final long serialVersionUID = 1;

    DoesNotFit(String reason) {
      super(reason, null, false, false);
    }
  }

  /** A part that takes a fraction of a whole, within bounds. */
  private record Share(String name, double fraction, long min, long max) {
    long of(long whole) {
      return bounded(whole, fraction);
    }

    long onTopOf(long rest) {
      return bounded(rest, fraction / (1 - fraction));
    }

    /**
     * When all other parts are fixed, this one gets what is left, which must be within its bounds.
     */
    void mustAccept(long left) throws DoesNotFit {
      if (left < min || left > max) {
        throw new DoesNotFit(
            "the sizes given leave %s for %s, which is %s (%s)"
                .formatted(
                    mebibytes(left),
                    name,
                    left < min ? "below its minimum" : "above its maximum",
                    mebibytes(left < min ? min : max)));
      }
    }

    private long bounded(long base, double factor) {
      long share =
          BigDecimal.valueOf(base)
              .multiply(BigDecimal.valueOf(factor))
              .min(BigDecimal.valueOf(MAX_BYTES))
              .longValue();
      return Math.max(min, Math.min(max, share));
    }
  }

  private final Role role;
  private final FlinkOptions options;

  public ProcessMemory(Role role, FlinkOptions options) {
    this.role = role;
    this.options = options;
  }

  /** The outcome for a spec, whose own field for memory overrides the process size option. */
  public Outcome of(FlinkDeploymentSpec spec) {
    return withProcessSize(role.amounts(spec).memory().or(() -> size("process.size")));
  }

  /**
   * A process size in whole mebibytes that works with the other options: the least, if they fix no
   * other size.
   */
  public Optional<Long> smallestThatFits() {
    for (long high = 64; high * MB <= MAX_BYTES; high *= 2) {
      if (fits(high)) {
        long low = high / 2;
        long least = high;
        while (least - low > 1) {
          long middle = (low + least) / 2;
          if (fits(middle)) {
            least = middle;
          } else {
            low = middle;
          }
        }
        return Optional.of(least * MB);
      }
    }
    return Optional.empty();
  }

  private boolean fits(long mebibytes) {
    return withProcessSize(Optional.of(mebibytes * MB)) instanceof Fits;
  }

  private Outcome withProcessSize(Optional<Long> process) {
    try {
      long metaspace = size("jvm-metaspace.size").orElse(256 * MB);
      Share overhead = share("jvm-overhead", 0.1f, 192 * MB, 1024 * MB);
      Optional<Long> flink =
          role == Role.JOB_MANAGER ? fixedJobManagerSize() : fixedTaskManagerSize();
      if (flink.isPresent()) {
        long rest = flink.get() + metaspace;
        long total = process.orElse(rest + overhead.onTopOf(rest));
        overhead.mustAccept(total - rest);
        return new Fits(total);
      }
      if (process.isEmpty()) {
        return new Missing();
      }
      divide(
          remainder(
              process.get(), metaspace + overhead.of(process.get()), "JVM metaspace and overhead"));
      return new Fits(process.get());
    } catch (DoesNotFit e) {
      return new Impossible(String.valueOf(e.getMessage()));
    }
  }

  /** The total Flink size, if the options fix it without regard to the process size. */
  private Optional<Long> fixedJobManagerSize() throws DoesNotFit {
    Optional<Long> heap = size("heap.size");
    Optional<Long> flink = size("flink.size");
    if (heap.isEmpty()) {
      return divided(flink);
    }
    if (flink.isEmpty()) {
      return Optional.of(heap.get() + jobManagerOffHeap());
    }
    long offHeap = remainder(flink.get(), heap.get(), "the heap");
    if (size("off-heap.size").orElse(offHeap) != offHeap) {
      throw new DoesNotFit(
          "heap.size and off-heap.size do not add up to " + role.memoryOption("flink.size"));
    }
    return flink;
  }

  private Optional<Long> fixedTaskManagerSize() throws DoesNotFit {
    Optional<Long> heap = size("task.heap.size");
    Optional<Long> managed = size("managed.size");
    Optional<Long> flink = size("flink.size");
    if (heap.isEmpty() || managed.isEmpty() || flink.isPresent()) {
      return divided(flink);
    }
    long rest = taskManagerFixedParts() + heap.get() + managed.get();
    return Optional.of(rest + network().onTopOf(rest));
  }

  private Optional<Long> divided(Optional<Long> flink) throws DoesNotFit {
    if (flink.isPresent()) {
      divide(flink.get());
    }
    return flink;
  }

  private void divide(long flink) throws DoesNotFit {
    if (role == Role.JOB_MANAGER) {
      if (remainder(flink, jobManagerOffHeap(), "off-heap memory") == 0) {
        throw new DoesNotFit("nothing is left for the heap");
      }
      return;
    }
    Optional<Long> managed = size("managed.size");
    long taken =
        taskManagerFixedParts()
            + (managed.isPresent()
                ? managed.get()
                : new Share("managed", fraction("managed", 0.4f), 0, MAX_BYTES).of(flink));
    Optional<Long> heap = size("task.heap.size");
    if (heap.isPresent()) {
      network()
          .mustAccept(remainder(flink, taken + heap.get(), "framework, task and managed memory"));
    } else {
      remainder(flink, taken + network().of(flink), "framework, managed and network memory");
    }
  }

  private long jobManagerOffHeap() {
    return size("off-heap.size").orElse(128 * MB);
  }

  private long taskManagerFixedParts() {
    return size("framework.heap.size").orElse(128 * MB)
        + size("framework.off-heap.size").orElse(128 * MB)
        + size("task.off-heap.size").orElse(0L);
  }

  private Share network() throws DoesNotFit {
    return share("network", 0.1f, 64 * MB, MAX_BYTES);
  }

  private Share share(String part, float fraction, long min, long max) throws DoesNotFit {
    Share share =
        new Share(
            role.memoryOption(part),
            fraction(part, fraction),
            size(part + ".min").orElse(min),
            size(part + ".max").orElse(max));
    if (share.min() > share.max()) {
      throw new DoesNotFit(
          "%s.min (%s) is above its max (%s)"
              .formatted(share.name(), mebibytes(share.min()), mebibytes(share.max())));
    }
    return share;
  }

  /** Flink holds fractions as floats, and the rounding shows in the sizes. */
  private double fraction(String part, float otherwise) throws DoesNotFit {
    String key = role.memoryOption(part + ".fraction");
    float fraction = options.decimal(key).map(Double::floatValue).orElse(otherwise);
    if (fraction < 0 || fraction >= 1) {
      throw new DoesNotFit(key + " must be at least 0 and below 1");
    }
    return fraction;
  }

  private Optional<Long> size(String suffix) {
    return options.size(role.memoryOption(suffix)).map(bytes -> Math.min(bytes, MAX_BYTES));
  }

  private static long remainder(long available, long needed, String parts) throws DoesNotFit {
    if (needed > available) {
      throw new DoesNotFit(
          "%s is needed for %s, but only %s is left"
              .formatted(mebibytes(needed), parts, mebibytes(available)));
    }
    return available - needed;
  }

  private static String mebibytes(long bytes) {
    return bytes / MB + " MiB";
  }
}
