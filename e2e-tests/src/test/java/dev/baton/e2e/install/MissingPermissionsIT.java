package dev.baton.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

@Full
@Isolated
class MissingPermissionsIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void theOperatorNamesEachOneAtStart() {
    Release.borrowedFor(sandbox);
    sandbox.repairAfterwards(() -> Operator.scale(0)); // so that it starts afresh when restored
    Operator.scale(0);
    ObjectNode role =
        (ObjectNode)
            Cluster.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/" + Operator.NAME);
    role.withArray("rules")
        .removeIf(
            rule -> rule.path("resources").toString().matches(".*\"(jobs|resourcequotas)\".*"));
    Cluster.runWithInput(role.toString(), "kubectl", "replace", "-f-").require();

    Release.kubectl("scale", "deployment", Operator.NAME, "--replicas=1");

    Await.untilAsserted(
        "the log names what is missing",
        () ->
            assertThat(log())
                .containsPattern("create.*jobs|jobs.*create")
                .containsPattern("list.*resourcequotas|resourcequotas.*list")
                .doesNotContain("controllerrevisions"));
  }

  /** Empty while the container has not started. */
  private static String log() {
    return Cluster.run("kubectl", "-n", Operator.NAMESPACE, "logs", "deployment/" + Operator.NAME)
        .out();
  }
}
