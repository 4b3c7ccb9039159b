package dev.baton.e2e.install;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** One job, deployed by a team's chart, lives through all that a platform team does to Baton. */
@Full
@Isolated
@Scenario
class PlatformIT {
  private static final String VISIBLE = "first-9f2c41 \"quoted\" $HOME #x: é";
  private static final String HIDDEN = "second-77ab03";
  private static final String NEW_DEFAULT = "--set=defaults.flinkConfiguration.platform-wide=new";

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  @TempDir static Path outside;

  private final Queue<Status> written = new ConcurrentLinkedQueue<>();
  private Release release;
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void helmWaitsUntilTheJobRuns() throws IOException {
    release = Release.borrowedFor(sandbox);
    recordStatuses();
    Files.writeString(
        Files.createDirectories(outside.resolve("team/templates")).resolve("job.yaml"),
        "{{ omit .Values \"global\" | toYaml }}");
    Files.writeString(
        outside.resolve("team/Chart.yaml"), "{apiVersion: v2, name: team, version: 1.0.0}");
    sandbox
        .applyYaml(
            """
            {apiVersion: v1, kind: Secret, metadata: {name: options},
             stringData: {visible: '%s', hidden: '%s'}}
            """
                .formatted(VISIBLE, HIDDEN))
        .require();
    job = sandbox.job("orders");
    manifest =
        sandbox
            .manifest("orders", Flink.V2_2)
            .with("/metadata/labels/team", "a")
            .withYaml(
                "/spec/flinkConfigurationFrom",
                """
                - {option: team.motto, secretKeyRef: {name: options, key: visible}}
                - {option: team.password, secretKeyRef: {name: options, key: hidden}}
                """);

    deploy(manifest).require();

    Status status = job.status();
    assertThat(status.isCurrent() && status.is("Ready")).as("%s", status).isTrue();
    assertThat(ArgoHealth.of(status.resource())).startsWith("Healthy|Running");
    run = job.awaitRunning();
  }

  @Test
  @Order(2)
  void optionsFromSecretsReachFlinkAndNothingElse() {
    // Flink's answer is masked as a whole only if the value has reached it unchanged.
    assertThat(flinkOptions()).containsEntry("team.motto", "******").containsKey("team.password");

    String objects =
        sandbox.kubectl(
            "get",
            "configmaps,controllerrevisions,batondep,events,statefulsets,jobs,pods",
            "--output=json");
    assertThat(objects).contains("team.password").doesNotContain("first-9f2c41", HIDDEN);
    assertThat(written).noneMatch(status -> status.json().toString().contains(HIDDEN));
    assertThat(Operator.log()).doesNotContain("first-9f2c41", HIDDEN);
    // Flink itself logs the options whose names do not look sensitive.
    for (String component : List.of("jobmanager", "taskmanager")) {
      assertThat(sandbox.kubectl("logs", job.servingPod(component).name(), "--all-containers"))
          .isNotEmpty()
          .doesNotContain(HIDDEN);
    }
  }

  @Test
  @Order(3)
  void flinksPodsPassRestrictedPodSecurity() {
    List<Pod> pods = sandbox.podHistory().all();

    assertThat(pods).extracting(Pod::component).contains("jobmanager", "taskmanager", "submitter");
    try (RestrictedNamespace restricted = new RestrictedNamespace(sandbox)) {
      for (Pod pod : pods) {
        JsonNode spec = pod.json().path("spec").deepCopy();
        // The two host paths are this test's own template, not Baton's doing.
        for (JsonNode volume : spec.path("volumes")) {
          if (List.of("state", "test").contains(volume.path("name").asText())) {
            ((ObjectNode) volume).retain("name").putObject("emptyDir");
          }
        }
        restricted.admit(spec).require();
      }
    }
  }

  @Test
  @Order(4)
  void helmFailsWithTheJobAndARollbackCuresIt() {
    Instant since = Instant.now();

    Outcome failed = deploy(manifest.missingImage().with("/spec/imagePullPolicy", "Never"));

    assertThat(failed.succeeded()).isFalse();
    assertThat(failed.err()).contains("orders").doesNotContain("deadline exceeded");
    assertThat(ArgoHealth.of(job.status().resource())).startsWith("Degraded|ImagePullFailed: ");
    Cluster.helm("rollback", "team", "--namespace", sandbox.namespace(), "--wait");
    assertThat(job.status().is("Ready")).isTrue();
    job.assertUndisturbed(run, since);
  }

  @Test
  @Order(5)
  void upgradingBatonAndItsDefaultsRestartsNothing() {
    job.awaitOneCluster(1);
    List<String> before = podsSoFar();
    String leader = Operator.leader().name();

    release.upgrade(
        NEW_DEFAULT, "--set=defaults.podTemplate.metadata.labels.tier=gold,webhook.enabled=false");
    Await.until("a new leader", () -> !Operator.leader().name().equals(leader));
    // A change of policy alone shows that the new operator has made its pass.
    manifest = manifest.with("/spec/job/lostNodePolicy", "Wait");
    deploy(manifest).require();

    assertStillTheSame(before);
  }

  @Test
  @Order(6)
  void anInvalidSpecPastADisabledWebhookHarmsNothing() {
    List<String> before = podsSoFar();

    assertThat(deploy(manifest.with("/spec/taskManager/resource/memory", "lots")).succeeded())
        .isFalse();

    assertThat(job.awaitStalled("InvalidSpec").message()).contains("taskManager.resource.memory");
    deploy(manifest).require();
    assertStillTheSame(before);
  }

  @Test
  @Order(7)
  void uninstallingLeavesTheJobRunning() {
    List<String> before = podsSoFar();

    Release.helm("uninstall", Release.NAME, "--wait");
    Await.until("the operator is gone", () -> Operator.pods().isEmpty());

    assertStillTheSame(before);
  }

  @Test
  @Order(8)
  void aPackagedChartWithRolesOnlyTakesOverWhatItSelects() {
    Cluster.run(
            Cluster.ROOT.resolve("helm/package").toString(), "9.9.9", "baton", outside.toString())
        .require();
    release.upgradeTo(
        outside.resolve("baton-9.9.9.tgz").toString(),
        NEW_DEFAULT,
        "--set=watchNamespaces={" + sandbox.namespace() + "},labelSelector=team=a");
    assertThat(operatorMayListPodsIn(sandbox.namespace())).isTrue();
    assertThat(operatorMayListPodsIn("default")).isFalse();

    // Neither the webhook nor the operator takes notice of these two.
    Manifest invalid = manifest.without("/spec/image").with("/metadata/name", "foreign");
    Cluster.runWithInput(
            invalid.toString(), "kubectl", "-ndefault", "apply", "--dry-run=server", "-f-")
        .require();
    assertThat(sandbox.tryApply(invalid).err()).contains("spec.image");
    DeployedJob foreign = sandbox.apply(invalid.with("/metadata/labels/team", "b"));

    manifest = manifest.label("v2");
    deploy(manifest).require();

    Run next = job.awaitRunAfter(run);
    assertIntact(job).repeatsNothing().hasRuns("v1", "v2").handsOver(run, next);
    assertThat(flinkOptions()).containsEntry("platform-wide", "new");
    assertThat(foreign.status().json().path("observedGeneration").asLong()).isEqualTo(-1);
    sandbox.kubectl("delete", "batondep", "foreign");
  }

  @Test
  @Order(9)
  void argoReadsEveryStatusThatTheOperatorWrote() {
    deploy(manifest.with("/spec/job/state", "suspended")).require();
    assertThat(ArgoHealth.of(job.status().resource())).startsWith("Suspended|");

    List<String> steps =
        List.of("Preparing", "Checking", "Stopping", "Fencing", "Locating", "Releasing", "Proving");
    assertThat(written)
        .filteredOn(status -> status.isCurrent() && steps.contains(status.reason()))
        .isNotEmpty()
        .allSatisfy(
            status ->
                assertThat(ArgoHealth.of(status.resource()))
                    .startsWith("Progressing|" + status.reason()));
    // Among them: a new resource, and Ready or Stalled of the spec before.
    assertThat(written)
        .filteredOn(status -> !status.isCurrent())
        .anyMatch(status -> status.is("Ready"))
        .anyMatch(status -> status.is("Stalled"))
        .allSatisfy(
            status -> assertThat(ArgoHealth.of(status.resource())).startsWith("Progressing|"));
  }

  private void recordStatuses() {
    Watch watch =
        Cluster.client()
            .genericKubernetesResources("flink.baton.dev/v1beta1", "FlinkDeployment")
            .inNamespace(sandbox.namespace())
            .watch(
                new Watcher<>() {
                  @Override
                  public void eventReceived(Action action, GenericKubernetesResource resource) {
                    var mapper = Cluster.client().getKubernetesSerialization();
                    written.add(new Status(mapper.convertValue(resource, JsonNode.class)));
                  }

                  @Override
                  public void onClose(WatcherException cause) {}
                });
    sandbox.repairAfterwards(watch::close);
  }

  /** The team's chart renders its values as they are. */
  private static Outcome deploy(Manifest manifest) {
    return Cluster.runWithInput(
        manifest.toString(),
        "helm",
        "upgrade",
        "--install",
        "team",
        outside.resolve("team").toString(),
        "--namespace=" + sandbox.namespace(),
        "--values=-",
        "--wait",
        "--timeout=4m");
  }

  private Map<String, String> flinkOptions() {
    return Cluster.yaml(job.rest("/jobmanager/config"))
        .valueStream()
        .collect(
            toMap(option -> option.path("key").asText(), option -> option.path("value").asText()));
  }

  private static List<String> podsSoFar() {
    return sandbox.podHistory().all().stream().map(Pod::uid).toList();
  }

  private void assertStillTheSame(List<String> podsBefore) {
    job.awaitProgress(run);
    assertIntact(job).repeatsNothing().hasRuns("v1");
    assertThat(podsSoFar()).as("pods ever made").isEqualTo(podsBefore);
    assertThat(job.pods()).hasSize(2).noneMatch(Pod::isTerminating);
  }

  private static boolean operatorMayListPodsIn(String namespace) {
    String account = "system:serviceaccount:" + Operator.NAMESPACE + ":" + Operator.NAME;
    return Cluster.run("kubectl", "auth", "can-i", "list", "pods", "-n", namespace, "--as", account)
        .succeeded();
  }
}
