package dev.baton.e2e.install;

import static dev.baton.e2e.install.SteadyApplies.assertNoneRefusedDuring;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The webhook refuses no valid spec while it is installed, upgraded, restarted or rotating. */
@Full
@Isolated
@Scenario
class WebhookAvailabilityIT {
  private static final String SELECTOR = "app.kubernetes.io/component=webhook";

  // Without the operator, the specs stored here start no job.
  private static final String QUICK_ROTATION =
      "--set=operator.replicas=0,webhook.replicas=2,webhook.certificate.lifetime=30s";

  @RegisterExtension static final Sandbox sandbox = new Sandbox();

  private Release release;

  @Test
  @Order(1)
  void worksTheMomentThatTheInstallReturns() {
    release = Release.borrowedFor(sandbox);
    Release.helm("uninstall", Release.NAME, "--wait");

    release.upgrade(QUICK_ROTATION);

    assertThat(sandbox.tryApply(example().without("/spec/image")).err()).contains("spec.image");
    sandbox.apply(example());
  }

  @Test
  @Order(2)
  void refusesNothingWhileCertificatesRotate() {
    Set<String> bundles = new HashSet<>();
    String first = bundle();

    assertNoneRefusedDuring(
        sandbox,
        () ->
            Await.until(
                "two rotations, and none of the first certificates left",
                () -> {
                  String bundle = bundle();
                  bundles.add(bundle);
                  return bundles.size() > 2
                      && Collections.disjoint(certificates(first), certificates(bundle));
                }));
  }

  @Test
  @Order(3)
  void refusesNothingDuringARollingRestart() {
    assertNoneRefusedWhileReplacingPods(
        () -> Release.kubectl("rollout", "restart", "deployment", Release.WEBHOOK));
  }

  @Test
  @Order(4)
  void refusesNothingDuringAnUpgradeAndItsRollback() {
    assertNoneRefusedWhileReplacingPods(
        () ->
            release.upgrade(
                QUICK_ROTATION, "--set=webhook.logLevel=DEBUG,webhook.timeoutSeconds=9"));
    assertNoneRefusedWhileReplacingPods(() -> Release.helm("rollback", Release.NAME, "--wait"));
  }

  @Test
  @Order(5)
  void publishesAnErasedBundleAgain() {
    Cluster.kubectl(
        "patch",
        "validatingwebhookconfiguration",
        Release.WEBHOOK,
        "--type=json",
        "--patch=[{\"op\": \"remove\", \"path\": \"/webhooks/0/clientConfig/caBundle\"}]");

    Await.until(
        "applies work again",
        () -> !bundle().isEmpty() && sandbox.tryApply(example().label("v2")).succeeded());
  }

  @Test
  @Order(6)
  void anOutageBlocksOnlySpecChanges() {
    String name = example().name();
    Release.kubectl("scale", "deployment", Release.WEBHOOK, "--replicas=0");
    Await.until("the webhook is gone", () -> pods().isEmpty());

    assertThat(sandbox.tryApply(example().label("v3")).err()).contains("failed calling webhook");
    sandbox.kubectl("label", "batondep", name, "team=a");
    setFinalizers(name, "[\"example.com/hold\"]");
    sandbox.kubectl("delete", "batondep", name, "--wait=false");
    setFinalizers(name, "null");
    assertThat(sandbox.job(name).exists()).isFalse();
  }

  private static void setFinalizers(String name, String json) {
    String patch = "--patch={\"metadata\": {\"finalizers\": " + json + "}}";
    sandbox.kubectl("patch", "batondep", name, "--type=merge", patch);
  }

  private static void assertNoneRefusedWhileReplacingPods(Runnable operation) {
    List<String> before = pods();
    assertNoneRefusedDuring(
        sandbox,
        () -> {
          operation.run();
          Await.untilAsserted(
              "both pods are replaced",
              () -> assertThat(pods()).hasSize(2).doesNotContainAnyElementsOf(before));
        });
  }

  private static List<String> pods() {
    return Cluster.list("/api/v1/namespaces/" + Operator.NAMESPACE + "/pods", SELECTOR).stream()
        .map(pod -> new Pod(pod).name())
        .toList();
  }

  private static String bundle() {
    return Cluster.get(
            "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/"
                + Release.WEBHOOK)
        .at("/webhooks/0/clientConfig/caBundle")
        .asText();
  }

  private static List<String> certificates(String bundle) {
    String pem = new String(Base64.getDecoder().decode(bundle), UTF_8);
    return Pattern.compile("(?<=END CERTIFICATE-----\n)").splitAsStream(pem).toList();
  }

  private static Manifest example() {
    return Manifest.parse(ValidationIT.example());
  }
}
