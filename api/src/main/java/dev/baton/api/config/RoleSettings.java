package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.SubmitterSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The size and pod of the JobManagers, of the TaskManagers, or of the submitter. */
public final class RoleSettings {
  private final int replicas;
  private final long memoryBytes;
  private final long memoryLimitBytes;
  private final BigDecimal cpu;
  private final BigDecimal cpuLimit;
  private final String serviceAccount;
  private final JsonNode podTemplate;
  private final JsonNode volumeClaimTemplates;

  RoleSettings(Role role, FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    Scale scale = Scale.of(spec, options);
    Amounts amounts = role.amounts(spec);
    boolean taskManager = role == Role.TASK_MANAGER;
    replicas = taskManager ? scale.taskManagers() : role.replicas(spec).orElse(1);
    memoryBytes =
        memoryBytes(role, spec, options)
            .orElseThrow(
                () ->
                    new IllegalArgumentException("spec." + role.field() + " has no valid memory"));
    memoryLimitBytes = amounts.memoryLimit().orElse(memoryLimit(role, memoryBytes, options));
    cpu = cpu(role, spec, options);
    cpuLimit = amounts.cpuLimit().orElse(cpuLimit(role, cpu, options));
    serviceAccount =
        options
            .get(role.kubernetesOption("service-account"))
            .filter(name -> !name.isEmpty())
            .orElse(EffectiveSpec.serviceAccount(spec, defaults, options));
    podTemplate = PodTemplates.complete(role, spec, defaults, options);
    volumeClaimTemplates = role.volumeClaimTemplates(spec);
  }

  /** The submitter's settings. Whatever its block leaves out is taken from the JobManager's. */
  RoleSettings(
      RoleSettings jobManager, FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    Amounts amounts = Amounts.of(spec.submitter());
    replicas = 1;
    memoryBytes = amounts.memory().orElse(jobManager.memoryBytes);
    memoryLimitBytes =
        amounts
            .memoryLimit()
            .or(() -> amounts.memory().map(own -> memoryLimit(Role.JOB_MANAGER, own, options)))
            .orElse(jobManager.memoryLimitBytes);
    cpu = amounts.cpu().orElse(jobManager.cpu);
    cpuLimit =
        amounts
            .cpuLimit()
            .or(() -> amounts.cpu().map(own -> cpuLimit(Role.JOB_MANAGER, own, options)))
            .orElse(jobManager.cpuLimit);
    serviceAccount =
        Optional.ofNullable(spec.submitter())
            .map(SubmitterSpec::podTemplate)
            .flatMap(EffectiveSpec::accountIn)
            .orElse(jobManager.serviceAccount);
    podTemplate = PodTemplates.ofSubmitter(spec, defaults, options);
    volumeClaimTemplates = JsonNodeFactory.instance.arrayNode();
  }

  /** The memory that a pod of that role requests; empty if the spec has no valid amount. */
  public static Optional<Long> memoryBytes(
      Role role, FlinkDeploymentSpec spec, FlinkOptions options) {
    return new ProcessMemory(role, options).of(spec) instanceof ProcessMemory.Fits memory
        ? Optional.of(memory.bytes())
        : Optional.empty();
  }

  /** The cores that a pod of that role requests. */
  public static BigDecimal cpu(Role role, FlinkDeploymentSpec spec, FlinkOptions options) {
    boolean taskManager = role == Role.TASK_MANAGER;
    return role.amounts(spec)
        .cpu()
        .or(
            () ->
                options
                    .get("taskmanager.cpu.cores")
                    .filter(cores -> taskManager)
                    .flatMap(Cpus::parse))
        .or(() -> options.get(role.kubernetesOption("cpu.amount")).flatMap(Cpus::parse))
        .orElse(
            BigDecimal.valueOf(taskManager ? Scale.of(spec, options).slotsPerTaskManager() : 1));
  }

  private static long memoryLimit(Role role, long request, FlinkOptions options) {
    return limitFactor(role, "memory", options).multiply(BigDecimal.valueOf(request)).longValue();
  }

  private static BigDecimal cpuLimit(Role role, BigDecimal request, FlinkOptions options) {
    return Cpus.rounded(limitFactor(role, "cpu", options).multiply(request));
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

  public String serviceAccount() {
    return serviceAccount;
  }

  /** Fresh copies, each with a name and a spec, and without a status. */
  public List<PersistentVolumeClaim> volumeClaimTemplates() {
    return volumeClaimTemplates.valueStream().map(PodTemplates::toClaim).toList();
  }
}
