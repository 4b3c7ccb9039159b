package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.JobManagerSpec;
import dev.baton.api.spec.ProcessSpec;
import dev.baton.api.spec.ResourceSpec;
import dev.baton.api.spec.TaskManagerSpec;
import java.util.Locale;
import java.util.Optional;

/** The two kinds of Flink process, and where a spec describes each. */
public enum Role {
  JOB_MANAGER("jobManager"),
  TASK_MANAGER("taskManager");

  private final String field;

  Role(String field) {
    this.field = field;
  }

  /** The role's field in the spec. */
  public String field() {
    return field;
  }

  /** One of Flink's memory options for this role, such as {@code process.size}. */
  public String memoryOption(String suffix) {
    return field.toLowerCase(Locale.ROOT) + ".memory." + suffix;
  }

  /** One of Flink's Kubernetes options for this role, such as {@code cpu.limit-factor}. */
  public String kubernetesOption(String suffix) {
    return "kubernetes." + field.toLowerCase(Locale.ROOT) + "." + suffix;
  }

  /** The role's block in the spec. */
  public Optional<ProcessSpec> process(FlinkDeploymentSpec spec) {
    return Optional.ofNullable(this == JOB_MANAGER ? spec.jobManager() : spec.taskManager());
  }

  public Amounts amounts(FlinkDeploymentSpec spec) {
    return Amounts.of(process(spec).orElse(null));
  }

  public Optional<Integer> replicas(FlinkDeploymentSpec spec) {
    return switch (this) {
      case JOB_MANAGER -> Optional.ofNullable(spec.jobManager()).map(JobManagerSpec::replicas);
      case TASK_MANAGER -> Optional.ofNullable(spec.taskManager()).map(TaskManagerSpec::replicas);
    };
  }

  public Optional<JsonNode> podTemplate(FlinkDeploymentSpec spec) {
    return process(spec).map(ProcessSpec::podTemplate);
  }

  /** Returns a missing node if the role has none. */
  public JsonNode volumeClaimTemplates(FlinkDeploymentSpec spec) {
    Optional<JsonNode> claims =
        switch (this) {
          case JOB_MANAGER ->
              Optional.ofNullable(spec.jobManager()).map(JobManagerSpec::volumeClaimTemplates);
          case TASK_MANAGER ->
              Optional.ofNullable(spec.taskManager()).map(TaskManagerSpec::volumeClaimTemplates);
        };
    return claims.orElse(MissingNode.getInstance());
  }

  public Optional<ResourceSpec> resource(FlinkDeploymentSpec spec) {
    return process(spec).map(ProcessSpec::resource);
  }
}
