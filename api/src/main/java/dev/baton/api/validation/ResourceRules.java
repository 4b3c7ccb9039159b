package dev.baton.api.validation;

import dev.baton.api.config.Amounts;
import dev.baton.api.config.Cpus;
import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.ProcessMemory;
import dev.baton.api.config.Role;
import dev.baton.api.config.Sizes;
import dev.baton.api.spec.ProcessSpec;
import dev.baton.api.spec.ResourceSpec;
import dev.baton.api.spec.SubmitterSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CPU and memory, from the {@code resource} fields and from Flink's options. */
final class ResourceRules {
  /** A JVM with Flink's classes and the smallest of programs. */
  private static final long LEAST_SUBMITTER_MEMORY = 256 * Sizes.MEBIBYTE;

  private static final int MAX_LIMIT_FACTOR = 1000;

  private ResourceRules() {}

  static void check(ResolvedSpec subject, FindingCollector report) {
    for (Role role : Role.values()) {
      String block = "spec." + role.field();
      ProcessSpec process = role.process(subject.spec).orElse(null);
      cpuOption(subject, role.kubernetesOption("cpu.amount"), report);
      limitFactor(subject, role.kubernetesOption("cpu.limit-factor"), report);
      limitFactor(subject, role.kubernetesOption("memory.limit-factor"), report);
      if (process == null || readable(block, process, report)) {
        String memory = process == null ? null : memoryAsWritten(process);
        String path = memoryPath(block, process);
        role.amounts(subject.spec)
            .memory()
            .ifPresent(bytes -> overriddenOption(subject, role, path, bytes, report));
        memoryFits(subject, role, path, memory, report);
      }
    }
    cpuOption(subject, "taskmanager.cpu.cores", report);
    checkSubmitter(subject, report);
  }

  static void checkSubmitter(ResolvedSpec subject, FindingCollector report) {
    SubmitterSpec submitter = subject.spec.submitter();
    if (submitter != null
        && readable("spec.submitter", submitter, report)
        && Amounts.of(submitter).memory().orElse(Long.MAX_VALUE) < LEAST_SUBMITTER_MEMORY) {
      report.error(
          memoryPath("spec.submitter", submitter),
          memoryAsWritten(submitter),
          "is too little for a JVM with Flink; use at least "
              + Sizes.format(LEAST_SUBMITTER_MEMORY));
    }
  }

  /** Returns whether the memory can be read. */
  private static boolean readable(String block, ProcessSpec process, FindingCollector report) {
    boolean sound = RequirementRules.check(block, process, report);
    ResourceSpec resource = process.resource();
    if (resource == null) {
      return sound;
    }
    RequirementRules.cpu(block + ".resource.cpu", resource.cpu(), report);
    return (resource.memory() == null
            || RequirementRules.memory(block + ".resource.memory", resource.memory(), report))
        && sound;
  }

  private static String memoryPath(String block, @Nullable ProcessSpec process) {
    return block
        + (process != null && Amounts.usesResources(process)
            ? ".resources.requests.memory"
            : ".resource.memory");
  }

  private static @Nullable String memoryAsWritten(ProcessSpec process) {
    return Amounts.usesResources(process)
        ? Amounts.of(process).memory().map(Sizes::format).orElse(null)
        : process.resource() == null ? null : process.resource().memory();
  }

  private static void cpuOption(ResolvedSpec subject, String key, FindingCollector report) {
    // -1 is Flink's way to say "as many as there are slots".
    subject
        .options
        .decimal(key)
        .filter(cores -> cores != -1)
        .flatMap(cores -> subject.options.get(key))
        .filter(text -> Cpus.parse(text).isEmpty())
        .ifPresent(
            text ->
                report.error(
                    subject.pathOf(key), text, "use a positive number of cores, such as 0.5 or 2"));
  }

  private static void limitFactor(ResolvedSpec subject, String key, FindingCollector report) {
    subject
        .options
        .decimal(key)
        .filter(factor -> factor < 1 || factor > MAX_LIMIT_FACTOR)
        .ifPresent(
            factor ->
                report.error(
                    subject.pathOf(key),
                    factor,
                    "use a factor from 1 to "
                        + MAX_LIMIT_FACTOR
                        + "; the limit is the request times this, and cannot be below the request"));
  }

  private static void overriddenOption(
      ResolvedSpec subject, Role role, String path, long bytes, FindingCollector report) {
    String option = role.memoryOption("process.size");
    if (subject.setsItself(option) && subject.options.size(option).orElse(bytes) != bytes) {
      report.warn(
          subject.pathOf(option),
          subject.options.get(option).orElse(null),
          "is ignored, because " + path + " is set; remove one of the two");
    }
  }

  private static void memoryFits(
      ResolvedSpec subject,
      Role role,
      String path,
      @Nullable String field,
      FindingCollector report) {
    List<String> given =
        subject.options.asMap().keySet().stream()
            .filter(
                key -> key.startsWith(role.memoryOption("")) && OptionCatalog.find(key).isPresent())
            .toList();
    if (given.stream().anyMatch(key -> OptionTypes.problem(subject, key).isPresent())) {
      return; // Reported as such; a calculation without that option would only mislead.
    }
    ProcessMemory memory = new ProcessMemory(role, subject.options);
    ProcessMemory.Outcome outcome = memory.of(subject.spec);
    Optional<String> option =
        Stream.of("process.size", "flink.size")
            .map(role::memoryOption)
            .filter(key -> field == null && given.contains(key))
            .findFirst();
    String culprit = option.map(subject::pathOf).orElse(path);
    String value = option.flatMap(subject.options::get).orElse(field);
    if (outcome instanceof ProcessMemory.Missing) {
      report.error(
          path,
          null,
          "is required; set it to a size such as 2048m, or set the option "
              + role.memoryOption("process.size"));
    } else if (outcome instanceof ProcessMemory.Impossible impossible) {
      String larger =
          memory
              .smallestThatFits()
              .map(bytes -> "use a process size of at least " + Sizes.format(bytes) + ", or ")
              .orElse("");
      report.error(
          culprit,
          value,
          "Flink cannot start with this memory: "
              + impossible.reason()
              + "; "
              + larger
              + "change the "
              + role.memoryOption("*")
              + " options");
    } else if (outcome instanceof ProcessMemory.Fits fits
        && fits.bytes() >= ProcessMemory.MAX_BYTES) {
      report.error(
          culprit,
          value,
          "the memory options add up to more than any machine has; check their units");
    }
  }
}
