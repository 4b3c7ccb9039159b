package dev.baton.e2e.plugin;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Plugin;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** A stateful job moves from each of the three operators, with every record written once. */
@Full
@Isolated
class MigrationIT {
  private static final String OPTIONS =
      "{execution.checkpointing.interval: 1s, state.checkpoints.dir: 'file:///state/ledger/checkpoints', state.savepoints.dir: 'file:///state/ledger/savepoints', web.upload.dir: /test, env.java.opts.all: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'}";
  private static final String RESOURCES =
      "{requests: {cpu: 100m, memory: 1280Mi}, limits: {cpu: 2, memory: 1280Mi}}";
  private static final String APACHES_JOB_MANAGER =
      "app=ledger,component=jobmanager,type=flink-native-kubernetes";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void fromGitAlone() {
    Manifest manifest =
        sandbox.manifest("ledger", Flink.V2_2).with("/spec/ingress/template", "ledger.example.com");
    OldOperator apache =
        new OldOperator(sandbox, OldOperator.Kind.APACHE, manifest.json().path("spec"));
    String owner =
        "ownerReferences: [{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, name: ledger, uid: "
            + apache.resource().at("/metadata/uid").asText()
            + "}]";
    String deployment = startApachesJobManager("ledger", owner);
    sandbox
        .applyYaml(
            """
        ---
        {apiVersion: v1, kind: Service, metadata: {name: ledger-rest, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: ledger, uid: DEPLOYMENT, controller: true, blockOwnerDeletion: true}]}, spec: {ports: [{name: rest, port: 8081}], selector: {app: ledger, component: jobmanager, type: flink-native-kubernetes}}}
        ---
        {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: ledger, OWNER}, spec: {rules: [{host: old.example.com}]}}
        """
                .replace("DEPLOYMENT", deployment)
                .replace("OWNER", owner))
        .require();
    String address = sandbox.kubectl("get", "service/ledger-rest", "-ojsonpath={.spec.clusterIP}");

    DeployedJob job = sandbox.apply(manifest);
    assertThat(job.awaitStalled("MigrationBlocked").message())
        .contains("spec.job.takeOverFromApache");
    assertThat(job.pods()).isEmpty();

    sandbox.apply(manifest.with("/spec/job/takeOverFromApache", true));
    assertThat(job.awaitReason("WaitingForApache").message())
        .contains("fits the newest checkpoint");
    assertThat(
            sandbox.kubectl(
                "get", "pods", "-oname", "-l", APACHES_JOB_MANAGER + "," + job.selector()))
        .as("our pods behind the old Service")
        .isEmpty();
    assertThat(apachesJobManager()).as("the Deployment and its pod").hasSize(2);
    job.awaitProgress(apache.run);
    assertIntact(job).hasRuns("old");

    sandbox.kubectl(
        "patch",
        apache.name(),
        "--type=merge",
        "-p",
        "{\"spec\":{\"job\":{\"state\":\"suspended\"}}}");
    String savepoint = apache.stop();
    Await.until("the first record after the move", () -> job.ledger().runs().size() > 1);
    assertThat(apachesJobManager()).as("what could run the old job again").isEmpty();
    Run next = assertMoved(apache, savepoint);

    Await.until(
        "the Ingress is taken over",
        () ->
            sandbox
                .kubectl("get", "ingress/ledger", "-ojsonpath={.spec.rules[0].host}")
                .equals("ledger.example.com"));
    sandbox.kubectl("delete", apache.name(), "--cascade=foreground");
    assertThat(job.rest("/jobs")).contains(next.jobId());
    assertThat(sandbox.kubectl("get", "service/ledger-rest", "-ojsonpath={.spec.clusterIP}"))
        .isEqualTo(address);
    assertThat(job.events("RequestRefused")).isEmpty();
  }

  @Test
  void fromApache(@TempDir Path directory) throws IOException {
    OldOperator apache =
        new OldOperator(
            sandbox,
            OldOperator.Kind.APACHE,
            sandbox.manifest("ledger", Flink.V2_2).json().path("spec"));

    migrate(apache, directory, "--spec-only");

    JsonNode resource = sandbox.job("ledger").status().resource();
    assertThat(
            resource
                .at("/spec/flinkConfiguration/pipeline.jobvertex-parallelism-overrides")
                .asText())
        .endsWith(":2");
    assertThat(resource.at("/metadata/labels")).as("Argo CD's label").isEmpty();
    assertThat(apache.resource().isMissingNode()).isFalse();
  }

  @Test
  void fromApacheWithItsDefaults(@TempDir Path directory) throws IOException {
    String savepoints = "execution.checkpointing.savepoint-dir";
    OldOperator apache =
        new OldOperator(
            sandbox,
            OldOperator.Kind.APACHE,
            sandbox.manifest("ledger", Flink.V2_2).withoutOption(savepoints).json().path("spec"),
            Map.of(
                "state.backend.type",
                "rocksdb",
                savepoints,
                "file:///state/ledger/savepoints",
                "s3.secret-key",
                "hunter2"));
    assertThat(Plugin.run(sandbox, "migrate", "ledger").err())
        .contains("error:", "Create the Secret ledger-flink-options with the keys s3.secret-key")
        .doesNotContain("hunter2");
    assertThat(sandbox.job("ledger").exists()).isFalse();
    sandbox.kubectl(
        "create",
        "secret",
        "generic",
        "ledger-flink-options",
        "--from-literal=s3.secret-key=hunter2");

    migrate(apache, directory);

    DeployedJob job = sandbox.job("ledger");
    assertThat(job.rest("/jobs/" + job.awaitRunning().jobId() + "/checkpoints/config"))
        .contains("RocksDB");
    assertThat(job.rest("/jobmanager/config")).contains("s3.secret-key");
    assertThat(job.status().resource().toString())
        .doesNotContain(
            "hunter2", "kubernetes.pod-template-file", "shutdown-on-application-finish");
  }

  @Test
  void fromBlueGreen(@TempDir Path directory) throws IOException {
    OldOperator apache =
        new OldOperator(
            sandbox,
            OldOperator.Kind.BLUE_GREEN,
            Manifest.parse("{template: {}}")
                .with("/template/spec", sandbox.manifest("ledger", Flink.V2_2).json().path("spec"))
                .json(),
            Map.of("pipeline.object-reuse", "true"));
    startApachesJobManager("ledger-green", "ownerReferences: []");

    migrate(apache, directory);

    assertThat(sandbox.kubectl("get", "deployments,pods", "-oname", "-l", "app=ledger-green"))
        .as("what could run the old job again")
        .isEmpty();
    JsonNode options = sandbox.job("ledger").status().resource().at("/spec/flinkConfiguration");
    assertThat(options.path("pipeline.object-reuse").asText()).isEqualTo("true");
    assertThat(options.has("pipeline.name")).isFalse();
  }

  @Test
  void fromApachesSession(@TempDir Path directory) throws IOException {
    sandbox.apply(sandbox.session("session", Flink.V2_2));
    Manifest spec =
        Manifest.parse("{deploymentName: old-session}")
            .with("/job", sandbox.manifest("ledger", Flink.V2_2).json().at("/spec/job"))
            .withYaml(
                "/flinkConfiguration",
                "{state.checkpoints.dir: 'file:///state/ledger/checkpoints', state.savepoints.dir: 'file:///state/ledger/savepoints'}");
    OldOperator apache = new OldOperator(sandbox, OldOperator.Kind.SESSION_JOB, spec.json());
    assertThat(Plugin.run(sandbox, "migrate", "ledger").err()).contains("error:", "--session");

    migrate(apache, directory, "--session", "session");
  }

  @Test
  void fromSpotify(@TempDir Path directory) throws IOException {
    JsonNode own = sandbox.manifest("ledger", Flink.V2_2).json().path("spec");
    Manifest spec =
        Manifest.parse(
                "{flinkVersion: 2.2.0, image: {pullPolicy: IfNotPresent}, taskManager: {replicas: 1}, job: {savepointsDir: 'file:///state/ledger/savepoints'}}")
            .with("/image/name", own.path("image"))
            .withYaml("/flinkProperties", OPTIONS)
            .with("/job/jarFile", "/opt/flink/usrlib/test-job.jar")
            .with("/job/className", own.at("/job/entryClass"))
            .with("/job/args", own.at("/job/args"));
    for (String role : List.of("/jobManager", "/taskManager")) {
      spec =
          spec.withYaml(role + "/resources", RESOURCES)
              .with(role + "/volumes", own.at("/podTemplate/spec/volumes"))
              .with(role + "/volumeMounts", own.at("/podTemplate/spec/containers/0/volumeMounts"));
    }
    OldOperator spotify = new OldOperator(sandbox, OldOperator.Kind.SPOTIFY, spec.json());

    migrate(spotify, directory, "--spec-only");

    assertThat(spotify.resource().isMissingNode()).isFalse();
  }

  @Test
  void fromLyft(@TempDir Path directory) throws IOException {
    JsonNode own = sandbox.manifest("ledger", Flink.V2_2).json().path("spec");
    Files.copy(
        Cluster.ROOT.resolve("e2e-tests/test-job/target/test-job.jar"),
        sandbox.directory("test/flink-web-upload").resolve("job.jar"));
    Manifest spec =
        Manifest.parse(
                "{flinkVersion: '2.2', jarName: job.jar, parallelism: 1, deleteMode: None, taskManagerConfig: {taskSlots: 1}}")
            .with("/image", own.path("image"))
            .withYaml("/flinkConfig", OPTIONS)
            .with("/entryClass", own.at("/job/entryClass"))
            .with(
                "/programArgs",
                own.at("/job/args")
                    .valueStream()
                    .map(JsonNode::asText)
                    .collect(Collectors.joining(" ")))
            .withYaml("/jobManagerConfig/resources", RESOURCES)
            .withYaml("/taskManagerConfig/resources", RESOURCES)
            .with("/volumes", own.at("/podTemplate/spec/volumes"))
            .with("/volumeMounts", own.at("/podTemplate/spec/containers/0/volumeMounts"));
    OldOperator lyft = new OldOperator(sandbox, OldOperator.Kind.LYFT, spec.json());
    assertThat(Plugin.run(sandbox, "migrate", "ledger", "--spec-only").err())
        .contains("error:", "--delete-old");
    assertThat(sandbox.job("ledger").exists()).isFalse();

    migrate(lyft, directory, "--delete-old", "--spec-only");

    assertThat(lyft.resource().isMissingNode()).isTrue();
  }

  /** In native mode this Deployment outlasts its job's suspension. Returns its UID. */
  private String startApachesJobManager(String name, String owner) {
    sandbox
        .applyYaml(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: NAME, labels: LABELS, OWNER}
            spec:
              selector: {matchLabels: LABELS}
              template:
                metadata: {labels: LABELS}
                spec:
                  terminationGracePeriodSeconds: 5
                  containers: [{name: flink-main-container, image: "flink:2.2", command: [sleep, infinity]}]
            """
                .replace(
                    "LABELS", "{app: NAME, component: jobmanager, type: flink-native-kubernetes}")
                .replace("NAME", name)
                .replace("OWNER", owner))
        .require();
    return sandbox.kubectl("get", "deployment/" + name, "-ojsonpath={.metadata.uid}");
  }

  private List<String> apachesJobManager() {
    String selector = APACHES_JOB_MANAGER + ",app.kubernetes.io/managed-by!=baton";
    return sandbox.kubectl("get", "deployments,pods", "-oname", "-l", selector).lines().toList();
  }

  /**
   * A dry run, a run that is killed once it has asked for the stop, one to the end, and one more.
   * Then the dry run's manifest is applied, as the manual says.
   */
  private void migrate(OldOperator old, Path directory, String... flags) throws IOException {
    String[] command =
        Stream.concat(Stream.of("migrate", "ledger"), Stream.of(flags)).toArray(String[]::new);
    DeployedJob job = old.successor;
    String printed =
        Plugin.run(
                sandbox,
                Stream.concat(Stream.of(command), Stream.of("--dry-run")).toArray(String[]::new))
            .require();
    assertThat(printed).contains("apiVersion: flink.baton.dev/v1beta1");
    assertThat(job.exists() || old.askedToStop()).as("the dry run has changed something").isFalse();

    Path said = directory.resolve("output");
    Process first = Plugin.start(sandbox, said, command);
    try {
      Await.until("the stop is asked for", () -> old.askedToStop() || !first.isAlive());
      assertThat(first.isAlive()).as(Files.readString(said)).isTrue();
    } finally {
      first.destroyForcibly();
    }
    assertThat(Files.readString(said)).contains("The way back");
    job.awaitProgress(old.run);
    assertIntact(job).hasRuns("old");

    String savepoint = old.stop();
    String kind = job.status().resource().path("kind").asText().toLowerCase(Locale.ROOT);
    assertThat(Plugin.run(sandbox, command).require()).isEqualTo(kind + "/ledger migrated\n");
    Run next = assertMoved(old, savepoint);
    Plugin.run(sandbox, command).require();
    sandbox
        .applyYaml(
            Manifest.parse(printed)
                .without("/spec/job/takeOverFromApache")
                .without("/spec/job/state")
                .toString())
        .require();
    assertThat(job.status().resource().at("/spec/job").has("takeOverFromApache")).isFalse();
    assertThat(job.awaitRunning().jobId()).isEqualTo(next.jobId());
  }

  private Run assertMoved(OldOperator old, String savepoint) {
    DeployedJob job = old.successor;
    Run next = job.awaitRunning();
    assertThat(job.status().restoredFrom()).isEqualTo(savepoint);
    assertIntact(job).hasRuns("old", "v1").handsOver(old.run, next).repeatsNothing();
    return next;
  }
}
