package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.JobManagerSpec;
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

  public Optional<ResourceSpec> resource(FlinkDeploymentSpec spec) {
    return switch (this) {
      case JOB_MANAGER -> Optional.ofNullable(spec.jobManager()).map(JobManagerSpec::resource);
      case TASK_MANAGER -> Optional.ofNullable(spec.taskManager()).map(TaskManagerSpec::resource);
    };
  }

  public Optional<Integer> replicas(FlinkDeploymentSpec spec) {
    return switch (this) {
      case JOB_MANAGER -> Optional.ofNullable(spec.jobManager()).map(JobManagerSpec::replicas);
      case TASK_MANAGER -> Optional.ofNullable(spec.taskManager()).map(TaskManagerSpec::replicas);
    };
  }

  public Optional<JsonNode> podTemplate(FlinkDeploymentSpec spec) {
    return switch (this) {
      case JOB_MANAGER -> Optional.ofNullable(spec.jobManager()).map(JobManagerSpec::podTemplate);
      case TASK_MANAGER ->
          Optional.ofNullable(spec.taskManager()).map(TaskManagerSpec::podTemplate);
    };
  }
}
