package dev.baton.api.validation;

import dev.baton.api.config.Cpus;
import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.ProcessMemory;
import dev.baton.api.config.Role;
import dev.baton.api.config.Sizes;
import dev.baton.api.spec.ResourceSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CPU and memory, from the {@code resource} fields and from Flink's options. */
final class ResourceRules {
  private static final String CPU_ADVICE =
      "is not an amount of CPU; use a positive number such as 0.5, 1 or 500m";
  private static final int MAX_LIMIT_FACTOR = 1000;

  private ResourceRules() {}

  static void check(Subject subject, Report report) {
    for (Role role : Role.values()) {
      String path = "spec." + role.field() + ".resource";
      role.resource(subject.spec)
          .map(ResourceSpec::cpu)
          .filter(cpu -> !cpu.isNull() && Cpus.parse(cpu).isEmpty())
          .ifPresent(cpu -> report.error(path + ".cpu", cpu, CPU_ADVICE));
      cpuOption(subject, role.kubernetesOption("cpu.amount"), report);
      limitFactor(subject, role.kubernetesOption("cpu.limit-factor"), report);
      limitFactor(subject, role.kubernetesOption("memory.limit-factor"), report);
      String memory = role.resource(subject.spec).map(ResourceSpec::memory).orElse(null);
      if (memory == null || memoryField(subject, role, path + ".memory", memory, report)) {
        memoryFits(subject, role, path + ".memory", memory, report);
      }
    }
    cpuOption(subject, "taskmanager.cpu.cores", report);
  }

  private static void cpuOption(Subject subject, String key, Report report) {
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

  private static void limitFactor(Subject subject, String key, Report report) {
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

  private static boolean memoryField(
      Subject subject, Role role, String path, String text, Report report) {
    long bytes = Sizes.parse(text).orElse(-1);
    if (bytes < 0 || bytes >= ProcessMemory.MAX_BYTES) {
      report.error(
          path,
          text,
          bytes < 0
              ? "is not a memory size; write it like 2048m, 2g or 2Gi"
              : "is more than any machine has; check the unit");
      return false;
    }
    String option = role.memoryOption("process.size");
    if (subject.setsItself(option) && subject.options.size(option).orElse(bytes) != bytes) {
      report.warn(
          subject.pathOf(option),
          subject.options.get(option).orElse(null),
          "is ignored, because " + path + " is set; remove one of the two");
    }
    return true;
  }

  private static void memoryFits(
      Subject subject, Role role, String path, @Nullable String field, Report report) {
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
