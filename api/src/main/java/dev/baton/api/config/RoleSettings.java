package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.ResourceSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.math.BigDecimal;

/** The size and pod of the JobManager, or of the TaskManagers. */
public final class RoleSettings {
  private final int replicas;
  private final long memoryBytes;
  private final long memoryLimitBytes;
  private final BigDecimal cpu;
  private final BigDecimal cpuLimit;
  private final JsonNode podTemplate;

  RoleSettings(Role role, FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    Scale scale = Scale.of(spec, options);
    boolean taskManager = role == Role.TASK_MANAGER;
    replicas = taskManager ? scale.taskManagers() : role.replicas(spec).orElse(1);
    if (!(new ProcessMemory(role, options).of(spec) instanceof ProcessMemory.Fits memory)) {
      throw new IllegalArgumentException("spec." + role.field() + " has no valid memory");
    }
    memoryBytes = memory.bytes();
    memoryLimitBytes =
        limitFactor(role, "memory", options).multiply(BigDecimal.valueOf(memoryBytes)).longValue();
    cpu =
        role.resource(spec)
            .map(ResourceSpec::cpu)
            .flatMap(Cpus::parse)
            .or(
                () ->
                    options
                        .get("taskmanager.cpu.cores")
                        .filter(cores -> taskManager)
                        .flatMap(Cpus::parse))
            .or(() -> options.get(role.kubernetesOption("cpu.amount")).flatMap(Cpus::parse))
            .orElse(BigDecimal.valueOf(taskManager ? scale.slotsPerTaskManager() : 1));
    cpuLimit = Cpus.rounded(limitFactor(role, "cpu", options).multiply(cpu));
    podTemplate = PodTemplates.merged(role, spec, defaults, options);
  }

  private static BigDecimal limitFactor(Role role, String resource, FlinkOptions options) {
    return BigDecimal.valueOf(
        options.decimal(role.kubernetesOption(resource + ".limit-factor")).orElse(1.0));
  }

  public int replicas() {
    return replicas;
  }

  /** The memory request, which is also Flink's total process size. */
  public long memoryBytes() {
    return memoryBytes;
  }

  public long memoryLimitBytes() {
    return memoryLimitBytes;
  }

  public BigDecimal cpu() {
    return cpu;
  }

  public BigDecimal cpuLimit() {
    return cpuLimit;
  }

  /** A fresh copy of the merged template. Its metadata and spec are never null. */
  public PodTemplateSpec podTemplate() {
    return PodTemplates.toModel(podTemplate);
  }
}
