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

/** Checks CPU and memory, from the {@code resource} fields and from Flink's options. */
final class ResourceRules {
  /** What a JVM needs for Flink's classes and the smallest of programs. */
  private static final long LEAST_SUBMITTER_MEMORY = 256 * Sizes.MEBIBYTE;

  private static final int MAX_LIMIT_FACTOR = 1000;

  private ResourceRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    for (Role role : Role.values()) {
      String block = "spec." + role.field();
      ProcessSpec process = role.process(resolved.spec).orElse(null);
      cpuOption(resolved, role.kubernetesOption("cpu.amount"), findings);
      limitFactor(resolved, role.kubernetesOption("cpu.limit-factor"), findings);
      limitFactor(resolved, role.kubernetesOption("memory.limit-factor"), findings);
      if (process == null || readable(block, process, findings)) {
        String memory = process == null ? null : memoryAsWritten(process);
        String path = memoryPath(block, process);
        role.amounts(resolved.spec)
            .memory()
            .ifPresent(bytes -> overriddenOption(resolved, role, path, bytes, findings));
        memoryFits(resolved, role, path, memory, findings);
      }
    }
    cpuOption(resolved, "taskmanager.cpu.cores", findings);
    checkSubmitter(resolved, findings);
  }

  static void checkSubmitter(ResolvedSpec resolved, FindingCollector findings) {
    SubmitterSpec submitter = resolved.spec.submitter();
    if (submitter != null
        && readable("spec.submitter", submitter, findings)
        && Amounts.of(submitter).memory().orElse(Long.MAX_VALUE) < LEAST_SUBMITTER_MEMORY) {
      findings.error(
          memoryPath("spec.submitter", submitter),
          memoryAsWritten(submitter),
          "is too little for a JVM with Flink; use at least "
              + Sizes.format(LEAST_SUBMITTER_MEMORY));
    }
  }

  /** Returns whether the memory can be read. */
  private static boolean readable(String block, ProcessSpec process, FindingCollector findings) {
    boolean wellFormed = RequirementRules.check(block, process, findings);
    ResourceSpec resource = process.resource();
    if (resource == null) {
      return wellFormed;
    }
    RequirementRules.cpu(block + ".resource.cpu", resource.cpu(), findings);
    return (resource.memory() == null
            || RequirementRules.memory(block + ".resource.memory", resource.memory(), findings))
        && wellFormed;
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

  private static void cpuOption(ResolvedSpec resolved, String key, FindingCollector findings) {
    // -1 is Flink's way to say "as many as there are slots".
    resolved
        .options
        .decimal(key)
        .filter(cores -> cores != -1)
        .flatMap(cores -> resolved.options.get(key))
        .filter(text -> Cpus.parse(text).isEmpty())
        .ifPresent(
            text ->
                findings.error(
                    resolved.pathOf(key),
                    text,
                    "use a positive number of cores, such as 0.5 or 2"));
  }

  private static void limitFactor(ResolvedSpec resolved, String key, FindingCollector findings) {
    resolved
        .options
        .decimal(key)
        .filter(factor -> factor < 1 || factor > MAX_LIMIT_FACTOR)
        .ifPresent(
            factor ->
                findings.error(
                    resolved.pathOf(key),
                    factor,
                    "use a factor from 1 to "
                        + MAX_LIMIT_FACTOR
                        + "; the limit is the request times this, and cannot be below the request"));
  }

  private static void overriddenOption(
      ResolvedSpec resolved, Role role, String path, long bytes, FindingCollector findings) {
    String option = role.memoryOption("process.size");
    if (resolved.setsItself(option) && resolved.options.size(option).orElse(bytes) != bytes) {
      findings.warn(
          resolved.pathOf(option),
          resolved.options.get(option).orElse(null),
          "is ignored, because " + path + " is set; remove one of the two");
    }
  }

  private static void memoryFits(
      ResolvedSpec resolved,
      Role role,
      String path,
      @Nullable String field,
      FindingCollector findings) {
    List<String> given =
        resolved.options.asMap().keySet().stream()
            .filter(
                key -> key.startsWith(role.memoryOption("")) && OptionCatalog.find(key).isPresent())
            .toList();
    if (given.stream().anyMatch(key -> OptionTypes.problem(resolved, key).isPresent())) {
      // That option is reported already, and a calculation without it would only mislead.
      return;
    }
    ProcessMemory memory = new ProcessMemory(role, resolved.options);
    ProcessMemory.Outcome outcome = memory.of(resolved.spec);
    Optional<String> option =
        Stream.of("process.size", "flink.size")
            .map(role::memoryOption)
            .filter(key -> field == null && given.contains(key))
            .findFirst();
    String blamedPath = option.map(resolved::pathOf).orElse(path);
    String value = option.flatMap(resolved.options::get).orElse(field);
    if (outcome instanceof ProcessMemory.Missing) {
      findings.error(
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
      findings.error(
          blamedPath,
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
      findings.error(
          blamedPath,
          value,
          "the memory options add up to more than any machine has; check their units");
    }
  }
}
