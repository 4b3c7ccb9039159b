package dev.baton.cli.migrate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.convert.OldKind;
import dev.baton.cli.job.ResourceWatch;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and changes the other operator's resource of the job that is being migrated. */
record OldResource(KubernetesClient client, OldKind oldKind, String name) {
  /** The rules of the operator that runs it. */
  OldJob job() {
    return OldJob.of(oldKind, client);
  }

  /** The kind and the name, as kubectl takes them. */
  String title() {
    return oldKind.resource() + "/" + name;
  }

  Optional<ObjectNode> read() {
    return Optional.ofNullable(handle().get()).map(this::tree);
  }

  /** Reads the resource, and fails if it is gone. */
  ObjectNode require() {
    return read().orElseThrow(() -> new CommandFailure(title() + " has been deleted"));
  }

  /**
   * Applies a merge patch that is conditional on the version from which it was computed. If the old
   * operator has written since, the patch is computed again.
   */
  void patch(UnaryOperator<ObjectNode> change) {
    for (int tries = 1; ; tries++) {
      ObjectNode resource = require();
      ObjectNode patch = change.apply(resource);
      patch
          .withObject("/metadata")
          .set("resourceVersion", resource.at("/metadata/resourceVersion"));
      try {
        handle().patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
        return;
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT || tries == 5) {
          throw e;
        }
      }
    }
  }

  void delete() {
    handle().delete();
  }

  /** Waits while the job is stopping, and returns the resource as it is then. */
  ObjectNode awaitEndOfStop(@Nullable Duration timeout) {
    return tree(
        ResourceWatch.until(
            client,
            handle().require(),
            timeout,
            state -> !(job().stopState(tree(state)) instanceof OldJob.Stopping)));
  }

  private Resource<GenericKubernetesResource> handle() {
    return client
        .genericKubernetesResources(oldKind.type())
        .inNamespace(client.getNamespace())
        .withName(name);
  }

  private ObjectNode tree(GenericKubernetesResource resource) {
    return client.getKubernetesSerialization().convertValue(resource, ObjectNode.class);
  }
}
