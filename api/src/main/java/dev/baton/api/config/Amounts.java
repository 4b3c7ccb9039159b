package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.spec.ProcessSpec;
import dev.baton.api.spec.ResourceSpec;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The CPU, memory and other resources that a process's {@code resources} ask for, or else its
 * {@code resource}. Whatever does not parse is empty; validation reports it.
 *
 * @param cpuLimit present only beside a request; otherwise a limit factor decides
 * @param others requests, limits and claims beyond CPU and memory, as a container has them
 */
public record Amounts(
    Optional<BigDecimal> cpu,
    Optional<BigDecimal> cpuLimit,
    Optional<Long> memory,
    Optional<Long> memoryLimit,
    JsonNode others) {
  public static final List<String> BOUNDS = List.of("requests", "limits");

  public static Amounts of(@Nullable ProcessSpec process) {
    if (process != null && process.resources() != null && usesResources(process)) {
      return ofRequirements(process.resources());
    }
    Optional<ResourceSpec> resource = Optional.ofNullable(process).map(ProcessSpec::resource);
    ObjectNode others = JsonNodeFactory.instance.objectNode();
    resource
        .map(ResourceSpec::ephemeralStorage)
        .filter(size -> !size.isEmpty())
        .ifPresent(
            size ->
                BOUNDS.forEach(bound -> others.putObject(bound).put("ephemeral-storage", size)));
    return new Amounts(
        resource.map(ResourceSpec::cpu).flatMap(Cpus::parse),
        Optional.empty(),
        resource.map(ResourceSpec::memory).flatMap(Amounts::bytes),
        Optional.empty(),
        others);
  }

  /** Whether {@code resources} says anything, and so hides {@code resource}. */
  public static boolean usesResources(ProcessSpec process) {
    return process.resources() != null
        && process.resources().valueStream().anyMatch(part -> !part.isEmpty());
  }

  private static Amounts ofRequirements(JsonNode resources) {
    Optional<BigDecimal> cpu = Cpus.parse(resources.at("/requests/cpu"));
    Optional<BigDecimal> cpuLimit = Cpus.parse(resources.at("/limits/cpu"));
    Optional<Long> memory = bytes(OptionTree.text(resources.at("/requests/memory")));
    Optional<Long> memoryLimit = bytes(OptionTree.text(resources.at("/limits/memory")));
    ObjectNode others = JsonNodeFactory.instance.objectNode();
    for (String bound : BOUNDS) {
      resources
          .path(bound)
          .forEachEntry(
              (name, amount) -> {
                if (!amount.isNull() && !name.equals("cpu") && !name.equals("memory")) {
                  others.withObjectProperty(bound).set(name, amount);
                }
              });
    }
    if (!resources.path("claims").isEmpty()) {
      others.set("claims", resources.get("claims"));
    }
    return new Amounts(
        cpu.or(() -> cpuLimit),
        cpu.flatMap(request -> cpuLimit),
        memory.or(() -> memoryLimit),
        memory.flatMap(request -> memoryLimit),
        others);
  }

  private static Optional<Long> bytes(String size) {
    return Sizes.parse(size).stream().boxed().findAny();
  }
}
