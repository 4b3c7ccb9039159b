package dev.baton.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import dev.baton.api.validation.SnapshotValidator;
import dev.baton.api.validation.Validator;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Validates one of Baton's resources as the API server and the webhook would. */
public final class ManifestValidator {
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private ManifestValidator() {}

  /** Validates the document as a change to the live spec, if that is known. */
  public static Findings of(Document document, @Nullable JsonNode live, Defaults defaults) {
    Schema schema = Schema.of(document.kind()).orElse(null);
    if (schema == null) {
      return refused(
          new Finding(
              "kind",
              document.kind(),
              "use FlinkDeployment, FlinkSessionJob or FlinkStateSnapshot"));
    }
    if (!document.apiVersion().equals(Document.BATON)) {
      return refused(new Finding("apiVersion", document.apiVersion(), "use " + Document.BATON));
    }
    if (!document.json().hasNonNull("spec")) {
      return refused(new Finding("spec", null, "is required"));
    }
    JsonNode spec = document.json().path("spec").deepCopy();
    List<Finding> errors = new ArrayList<>();
    document
        .json()
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(field -> !field.matches("apiVersion|kind|metadata|spec|status"))
        .forEach(
            field ->
                errors.add(
                    new Finding(
                        field, null, "is not a field of a resource; check its indentation")));
    schema
        .prune(spec)
        .forEach(
            path ->
                errors.add(
                    new Finding(
                        path, null, "is not a field; check its spelling and its indentation")));
    List<Finding> violations = schema.violations(spec);
    errors.addAll(violations);
    if (!violations.isEmpty()) {
      return new Findings(errors, List.of());
    }
    Findings rules =
        rules(document, spec, live == null || live.equals(spec) ? null : live, defaults);
    errors.addAll(rules.errors());
    return new Findings(errors, rules.warnings());
  }

  private static Findings rules(
      Document document, JsonNode spec, @Nullable JsonNode live, Defaults defaults) {
    String name = document.name();
    return switch (document.kind()) {
      case "FlinkStateSnapshot" ->
          SnapshotValidator.validate(JSON.convertValue(spec, FlinkStateSnapshotSpec.class));
      case "FlinkSessionJob" -> {
        FlinkSessionJobSpec job = JSON.convertValue(spec, FlinkSessionJobSpec.class);
        yield live == null
            ? Validator.validateSessionJob(name, job, null, defaults)
            : Validator.validateSessionJobChange(
                name, JSON.convertValue(live, FlinkSessionJobSpec.class), job, null, defaults);
      }
      default -> {
        FlinkDeploymentSpec deployment = JSON.convertValue(spec, FlinkDeploymentSpec.class);
        yield live == null
            ? Validator.validate(name, deployment, defaults)
            : Validator.validateChange(
                name, JSON.convertValue(live, FlinkDeploymentSpec.class), deployment, defaults);
      }
    };
  }

  private static Findings refused(Finding error) {
    return new Findings(List.of(error), List.of());
  }
}
