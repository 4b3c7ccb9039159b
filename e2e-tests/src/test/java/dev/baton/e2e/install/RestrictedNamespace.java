package dev.baton.e2e.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Sandbox;

/** Asks the API server whether a pod passes the {@code restricted} Pod Security level. */
final class RestrictedNamespace implements AutoCloseable {
  private final String name;

  RestrictedNamespace(Sandbox beside) {
    name = beside.namespace() + "-restricted";
    Cluster.kubectl("create", "namespace", name);
    Cluster.kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted");
    Cluster.kubectl("--namespace", name, "create", "serviceaccount", "trial");
  }

  /** Tries to create a pod with this spec, as a dry run. */
  Outcome admit(JsonNode podSpec) {
    ObjectNode spec = podSpec.deepCopy();
    spec.put("serviceAccountName", "trial").remove("serviceAccount");
    String pod =
        """
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}, "spec": %s}
        """
            .formatted(spec);
    return Cluster.runWithInput(pod, "kubectl", "-n", name, "create", "--dry-run=server", "-f-");
  }

  @Override
  public void close() {
    Cluster.kubectl("delete", "namespace", name, "--wait=false");
  }
}
