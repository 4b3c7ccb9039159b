package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Amounts;
import dev.baton.api.config.Cpus;
import dev.baton.api.config.ProcessMemory;
import dev.baton.api.config.Sizes;
import dev.baton.api.spec.ProcessSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a process's {@code resources}, and the ephemeral storage in its {@code resource}. */
final class RequirementRules {

  private RequirementRules() {}

  /** Returns whether they can be read. */
  static boolean check(String block, ProcessSpec process, FindingCollector findings) {
    String storage = process.resource() == null ? null : process.resource().ephemeralStorage();
    if (storage != null && !storage.isEmpty() && !TemplateShape.isQuantity(storage)) {
      findings.error(
          block + ".resource.ephemeralStorage",
          storage,
          "must be a Kubernetes quantity, such as 10Gi");
    }
    JsonNode resources = process.resources();
    if (resources == null) {
      return true;
    }
    String path = block + ".resources";
    // CPU and memory are checked apart, since they may be in Flink's notation, which is no
    // Kubernetes quantity.
    JsonNode others = resources.deepCopy();
    boolean wellFormed = true;
    for (String bound : Amounts.BOUNDS) {
      if (others.get(bound) instanceof ObjectNode amounts) {
        wellFormed &= cpu(path + "." + bound + ".cpu", amounts.remove("cpu"), findings);
        wellFormed &= memory(path + "." + bound + ".memory", amounts.remove("memory"), findings);
      }
    }
    if (!TemplateShape.check(path, others, ResourceRequirements.class, findings) || !wellFormed) {
      return false;
    }
    Amounts amounts = Amounts.of(process);
    ordered(path, "cpu", amounts.cpu(), amounts.cpuLimit(), findings);
    ordered(path, "memory", amounts.memory(), amounts.memoryLimit(), findings);
    if (process.resource() != null && Amounts.usesResources(process)) {
      findings.warn(
          block + ".resource",
          null,
          "is ignored, because " + path + " is set; remove one of the two");
    }
    return true;
  }

  static boolean cpu(String path, @Nullable JsonNode cpu, FindingCollector findings) {
    if (cpu == null || cpu.isNull() || Cpus.parse(cpu).isPresent()) {
      return true;
    }
    findings.error(
        path, cpu, "is not an amount of CPU; use a positive number such as 0.5, 1 or 500m");
    return false;
  }

  private static boolean memory(String path, @Nullable JsonNode memory, FindingCollector findings) {
    return memory == null || memory.isNull() || memory(path, memory.asText(), findings);
  }

  static boolean memory(String path, String text, FindingCollector findings) {
    long bytes = Sizes.parse(text).orElse(-1);
    if (bytes < 0 || bytes >= ProcessMemory.MAX_BYTES) {
      findings.error(
          path,
          text,
          bytes < 0
              ? "is not a memory size; write it like 2048m, 2g or 2Gi"
              : "is more than any machine has; check the unit");
      return false;
    }
    return true;
  }

  private static <T extends Comparable<T>> void ordered(
      String path, String name, Optional<T> request, Optional<T> limit, FindingCollector findings) {
    if (request.isPresent() && limit.isPresent() && limit.get().compareTo(request.get()) < 0) {
      findings.error(
          path + ".limits." + name, null, "is below the request; raise it, or lower the request");
    }
  }
}
