package dev.baton.e2e.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The webhook beside what a managed cluster has. The test does what those controllers would. */
@Full
@Isolated
@Scenario
class ManagedClusterIT {
  private static final String ONLY_A_WEBHOOK = "--set=operator.replicas=0,webhook.replicas=1";
  private static final String SELF_SIGNED =
      "--set-json=webhook.certificate.certManager={\"enabled\": true, \"issuerRef\": {\"name\": \"self-signed\"}}";

  private static final String WITHOUT_AN_IMAGE =
      "{apiVersion: flink.baton.dev/v1beta1, kind: FlinkDeployment, metadata: {name: a}, spec: {}}";

  private static final String CERTIFICATES =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: certificates.cert-manager.io}
      spec:
        group: cert-manager.io
        names: {kind: Certificate, plural: certificates}
        scope: Namespaced
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Release release;

  @Test
  @Order(1)
  void helmUpgradesAWebhookThatAksHasEdited() {
    // Helm needs this CRD until the release has been put back, so it is removed last.
    sandbox.applyYaml(CERTIFICATES).require();
    sandbox.repairAfterwards(
        () -> Cluster.kubectl("delete", "crd", "certificates.cert-manager.io"));
    release = Release.borrowedFor(sandbox);
    release.upgrade(ONLY_A_WEBHOOK, "--force-conflicts", "--set=watchNamespaces={default}");
    assertThat(configuration().at("/metadata/annotations/admissions.enforcer~1disabled").asText())
        .isEqualTo("true");
    tryInvalidSpec().require();
    sandbox.repairAfterwards(() -> edit("admissionsenforcer", "namespaceSelector", "{}"));
    edit(
        "admissionsenforcer",
        "namespaceSelector",
        "{\"matchExpressions\": [{\"key\": \"control-plane\", \"operator\": \"DoesNotExist\"}]}");

    release.upgrade(ONLY_A_WEBHOOK, "--set=watchNamespaces={default," + sandbox.namespace() + "}");

    awaitTheWebhooksAnswer();
  }

  @Test
  @Order(2)
  void onTheHostsNetworkItServesAndIsReplacedOnItsOwnNode() {
    release.upgrade(ONLY_A_WEBHOOK, "--set=webhook.hostNetwork=true");
    release.upgrade(ONLY_A_WEBHOOK, "--set=webhook.hostNetwork=true,webhook.logLevel=DEBUG");

    awaitTheWebhooksAnswer();
    assertThat(
            Cluster.list(
                "/api/v1/namespaces/" + Operator.NAMESPACE + "/pods",
                "app.kubernetes.io/component=webhook"))
        .anyMatch(pod -> pod.at("/status/podIP").equals(pod.at("/status/hostIP")));
  }

  @Test
  @Order(3)
  void itServesWhatASelfSignedIssuerMakesOfTheChartsCertificate(@TempDir Path files)
      throws IOException {
    release.upgrade(ONLY_A_WEBHOOK, SELF_SIGNED, "--wait=hookOnly");
    JsonNode asked =
        Cluster.yaml(Release.kubectl("get", "certificate", Release.WEBHOOK, "-ojson")).path("spec");
    String secret = asked.path("secretName").asText();
    Path certificate = files.resolve("tls.crt");
    Path key = files.resolve("tls.key");

    selfSign(asked, certificate, key);
    sandbox.repairAfterwards(() -> Release.kubectl("delete", "secret", secret));
    Release.kubectl("create", "secret", "tls", secret, "--cert=" + certificate, "--key=" + key);
    String bundle = Base64.getEncoder().encodeToString(Files.readAllBytes(certificate));
    edit("cainjector", "clientConfig/caBundle", '"' + bundle + '"');

    Release.kubectl("rollout", "status", "deployment", Release.WEBHOOK, "--timeout=4m");
    awaitTheWebhooksAnswer();
    assertThat(configuration().at("/webhooks/0/clientConfig/caBundle").asText()).isEqualTo(bundle);
  }

  /** With the subject that was asked for and no other, which is then the issuer's name too. */
  private static void selfSign(JsonNode asked, Path certificate, Path key) {
    String subject =
        asked
            .at("/subject/organizations")
            .valueStream()
            .map(name -> "O=" + name.asText())
            .collect(Collectors.joining("/", "/", ""));
    Cluster.run(
            "openssl",
            "req",
            "-x509",
            "-nodes",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-subj",
            subject,
            "-addext",
            "subjectAltName=DNS:" + asked.at("/dnsNames/0").asText(),
            "-out",
            certificate.toString(),
            "-keyout",
            key.toString())
        .require();
  }

  private void awaitTheWebhooksAnswer() {
    Await.untilAsserted(
        "the webhook answers", () -> assertThat(tryInvalidSpec().err()).contains("spec.image"));
  }

  private Outcome tryInvalidSpec() {
    return sandbox.applyYaml("---\n" + WITHOUT_AN_IMAGE, "--dry-run=server");
  }

  private static JsonNode configuration() {
    return Cluster.get(
        "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/" + Release.WEBHOOK);
  }

  private static void edit(String manager, String field, String json) {
    Cluster.kubectl(
        "patch",
        "validatingwebhookconfiguration",
        Release.WEBHOOK,
        "--field-manager=" + manager,
        "--type=json",
        "--patch=[{\"op\": \"add\", \"path\": \"/webhooks/0/%s\", \"value\": %s}]"
            .formatted(field, json));
  }
}
