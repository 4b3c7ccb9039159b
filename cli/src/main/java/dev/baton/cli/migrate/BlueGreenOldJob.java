package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.OldKind;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The job of a FlinkBlueGreenDeployment, which runs in its one active FlinkDeployment. It is
 * stopped by suspending the template.
 */
record BlueGreenOldJob(KubernetesClient client) implements OldJob {
  private static final ApacheOldJob CHILD = new ApacheOldJob();
  private static final int MINUTES_FOR_PODS_TO_GO = 5;

  @Override
  public StopState stopState(JsonNode resource) {
    if (!resource.at("/spec/template/spec/job/state").asText().equals("suspended")) {
      return new Running();
    }
    return onlyChild(resource)
        .map(CHILD::stopState)
        .filter(Stopped.class::isInstance)
        .orElseGet(Stopping::new);
  }

  @Override
  public Optional<String> whyUnsafeToStop(JsonNode resource, boolean stateful) {
    Optional<JsonNode> child = onlyChild(resource);
    if (child.isEmpty()) {
      return Optional.of("it is changing between blue and green; try again once one is active");
    }
    if (child(otherColour(resource)).isPresent()) {
      // On a resume the Apache operator would then restore that colour's old savepoint.
      return Optional.of(
          "a transition has left the FlinkDeployment "
              + otherColour(resource)
              + " behind; delete that first");
    }
    // This dry run finds a missing permission now, and not once the job is down.
    client.apps().deployments().withName(cluster(resource)).dryRun().delete();
    return CHILD.whyUnsafeToStop(child.get(), stateful);
  }

  @Override
  public ObjectNode stopPatch(JsonNode resource, boolean stateful) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.withObject("/spec").set("template", CHILD.stopPatch(resource, stateful));
    return patch;
  }

  /**
   * The Apache operator keeps the JobManager for a day, and its restart would run the job again.
   */
  @Override
  public void removeLeftovers(JsonNode resource) {
    client
        .apps()
        .deployments()
        .withName(cluster(resource))
        .withPropagationPolicy(DeletionPropagation.FOREGROUND)
        .withTimeout(MINUTES_FOR_PODS_TO_GO, TimeUnit.MINUTES)
        .delete();
  }

  @Override
  public Optional<String> restartPatch() {
    return CHILD.restartPatch().map(patch -> "{\"spec\":{\"template\":" + patch + "}}");
  }

  @Override
  public JsonNode deployed(JsonNode resource) {
    return child(cluster(resource)).orElse(resource);
  }

  @Override
  public String cluster(JsonNode resource) {
    String state = resource.at("/status/blueGreenState").asText().toLowerCase(Locale.ROOT);
    return resource.at("/metadata/name").asText() + (state.endsWith("green") ? "-green" : "-blue");
  }

  private String otherColour(JsonNode resource) {
    return resource.at("/metadata/name").asText()
        + (cluster(resource).endsWith("-green") ? "-blue" : "-green");
  }

  /** Empty during a transition, when two jobs may run. */
  private Optional<JsonNode> onlyChild(JsonNode resource) {
    // A transition that was given up leaves its FlinkDeployment behind, suspended.
    boolean alone =
        child(otherColour(resource))
            .map(CHILD::stopState)
            .filter(stopState -> !(stopState instanceof Stopped))
            .isEmpty();
    return resource.at("/status/blueGreenState").asText().startsWith("ACTIVE_") && alone
        ? child(cluster(resource))
        : Optional.empty();
  }

  private Optional<JsonNode> child(String name) {
    return Optional.ofNullable(
            client
                .genericKubernetesResources(OldKind.APACHE.type())
                .inNamespace(client.getNamespace())
                .withName(name)
                .get())
        .map(found -> client.getKubernetesSerialization().convertValue(found, JsonNode.class));
  }
}
