package dev.baton.e2e.platforms;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Volumes;
import dev.baton.examples.ledger.audit.Run;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A namespace as OpenShift annotates it, and admission policies that refuse what its security
 * context constraints refuse. They fill nothing in, so the pods must pass as Baton makes them.
 */
@Full
@Scenario
class OpenShiftIT {
  private static final String FIRST_ID = "1000660000";

  /** Pod Security's restricted level, which the namespace enforces too, covers the rest. */
  private static final String RESTRICTED_V2 =
      """
      object.spec.containers.all(each,
        each.?securityContext.?runAsUser.orValue(
          object.spec.?securityContext.?runAsUser.orValue(1000660000)) / 10000 == 100066)
      && object.spec.?securityContext.?fsGroup.orValue(1000660000) == 1000660000
      """;

  private static final String ANY_UID =
      """
      !object.spec.?securityContext.?seccompProfile.hasValue()
      && object.spec.containers.all(each, !each.?securityContext.?seccompProfile.hasValue())
      """;

  private static final String POLICY =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: NAMESPACE}
      spec:
        matchConstraints:
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAMESPACE}}
          resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
        validations: [{expression: "%s", message: refused by %s}]
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: NAMESPACE}
      spec: {policyName: NAMESPACE, validationActions: [Deny]}
      """;

  /** What Baton's pods have anywhere else. */
  private static final String USUAL_POD =
      """
      securityContext: {runAsUser: 9999, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: main
          image: flink:2.2
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void underRestrictedV2AJobRunsOnAFreshDisk() {
    sandbox.kubectl(
        "annotate",
        "namespace",
        sandbox.namespace(),
        "openshift.io/sa.scc.uid-range=" + FIRST_ID + "/10000",
        "openshift.io/sa.scc.supplemental-groups=" + FIRST_ID + "/10000");
    sandbox.repairAfterwards(
        () ->
            Cluster.kubectl(
                "delete",
                "validatingadmissionpolicybinding,validatingadmissionpolicy",
                sandbox.namespace(),
                "--ignore-not-found"));
    enforce("restricted-v2", RESTRICTED_V2, "restricted");
    Volumes volumes = new Volumes(sandbox);
    volumes.freshClaim("state");
    volumes.openClaim("test", "ReadWriteMany");
    manifest =
        sandbox
            .manifest("orders", Flink.V2_2)
            .withoutOption("kubernetes.entry.path")
            .withYaml(
                "/spec/podTemplate/spec/volumes",
                """
                - {name: state, persistentVolumeClaim: {claimName: state}}
                - {name: test, persistentVolumeClaim: {claimName: test}}
                """);

    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    job.awaitCheckpointed(run);
    assertThat(sandbox.kubectl("exec", job.servingPod("taskmanager").name(), "--", "id"))
        .contains("uid=" + FIRST_ID + "(flink)");
    assertBatonsOwnPodsAreAdmitted();
  }

  @Test
  @Order(2)
  void underAnyUidItIsUpgradedWithItsState() {
    enforce("anyuid", ANY_UID, "baseline");

    Run next = sandbox.apply(manifest.label("v2")).awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2").handsOver(run, next).repeatsNothing();
    assertBatonsOwnPodsAreAdmitted();
  }

  @Test
  @Order(3)
  void withoutItsNamespaceTheChartLeavesTheUserToOpenShift() {
    assertThat(batonsPods("--api-versions=security.openshift.io/v1"))
        .extracting(pod -> pod.path("securityContext"))
        .containsOnly(Cluster.yaml("runAsNonRoot: true"));
  }

  private void enforce(String constraint, String rule, String level) {
    sandbox.kubectl(
        "label",
        "--overwrite",
        "namespace",
        sandbox.namespace(),
        "pod-security.kubernetes.io/enforce=" + level);
    String policy = POLICY.formatted(rule.replace('\n', ' '), constraint);
    sandbox.applyYaml(policy.replace("NAMESPACE", sandbox.namespace())).require();
    Await.untilAsserted(
        constraint + " is enforced",
        () ->
            assertThat(admit(Cluster.yaml(USUAL_POD)).err()).contains("refused by " + constraint));
  }

  private void assertBatonsOwnPodsAreAdmitted() {
    assertThat(batonsPods("--dry-run=server")).hasSize(2).allSatisfy(pod -> admit(pod).require());
  }

  private List<JsonNode> batonsPods(String flag) {
    String rendered =
        Cluster.helm(
            "template",
            "other",
            Release.CHART,
            flag,
            "--namespace=" + sandbox.namespace(),
            "--set=crds.install=false,watchNamespaces={" + sandbox.namespace() + "}");
    return Release.objects(rendered).stream()
        .filter(object -> object.path("kind").asText().equals("Deployment"))
        .map(deployment -> deployment.at("/spec/template/spec"))
        .toList();
  }

  private Outcome admit(JsonNode pod) {
    ObjectNode spec = pod.deepCopy();
    return sandbox.applyYaml(
        "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"trial\"}, \"spec\": %s}"
            .formatted(spec.put("serviceAccountName", "default")),
        "--dry-run=server");
  }
}
