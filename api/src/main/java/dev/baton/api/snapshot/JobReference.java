package dev.baton.api.snapshot;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import org.jspecify.annotations.Nullable;

/** Names a job in the same namespace. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record JobReference(
    @JsonPropertyDescription("FlinkDeployment (the default) or FlinkSessionJob.")
        @Nullable String kind,
    @JsonPropertyDescription("The name of that resource.") @PrinterColumn(name = "JOB")
        @Nullable String name) {
  public static final String DEPLOYMENT = "FlinkDeployment";
  public static final String SESSION_JOB = "FlinkSessionJob";

  public String kindOrDefault() {
    return kind == null ? DEPLOYMENT : kind;
  }
}
