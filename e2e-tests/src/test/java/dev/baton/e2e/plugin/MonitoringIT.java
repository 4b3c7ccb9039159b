package dev.baton.e2e.plugin;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** A real Prometheus scrapes the operator and Flink, through two upgrades that must take turns. */
@Full
@Isolated
@Scenario
class MonitoringIT {
  private static final String PROMETHEUS = "127.0.0.1:19090";
  private static final String CONFIGURATION =
      """
      global: {scrape_interval: 2s, evaluation_interval: 2s}
      rule_files: [ROOT/helm/baton/monitoring/alerts.yaml]
      scrape_configs:
        - job_name: pods
          honor_labels: true
          kubernetes_sd_configs: [{role: pod, kubeconfig_file: KUBECONFIG}]
          relabel_configs:
            - {source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component, __meta_kubernetes_pod_container_port_name], regex: "operator;metrics|(job|task)manager;rpc", action: keep}
            - {source_labels: [__meta_kubernetes_pod_container_port_name, __meta_kubernetes_pod_ip], regex: "rpc;(.+)", target_label: __address__, replacement: "$1:9249"}
      """;

  @RegisterExtension static final Sandbox sandbox = new Sandbox();

  private final List<String> names = List.of("first", "second");

  @Test
  @Order(1)
  void upgradesTakeTurns() throws IOException {
    Release.borrowedFor(sandbox)
        .upgrade(
            "--force-conflicts",
            "--set=monitoring.flinkReporter=true,monitoring.dashboard.enabled=true,operator.maxConcurrentUpgrades=1,operator.logFormat=json");
    startPrometheus();
    List<DeployedJob> jobs = names.stream().map(name -> sandbox.apply(manifest(name))).toList();
    List<Run> before = jobs.stream().map(job -> job.awaitRunning()).toList();

    sandbox.apply(manifest("first").label("v2")).awaitReason("Preparing");
    DeployedJob second = sandbox.apply(manifest("second").label("v2"));

    assertThat(second.awaitReason("WaitingForTurn").json().path("clusters")).hasSize(1);
    for (int i = 0; i < jobs.size(); i++) {
      Run next = jobs.get(i).awaitRunAfter(before.get(i));
      assertIntact(jobs.get(i)).handsOver(before.get(i), next).repeatsNothing();
    }
    assertThat(Instant.parse(second.status().json().at("/current/launch/steps/beganAt").asText()))
        .isAfter(
            Instant.parse(jobs.get(0).status().json().at("/current/progress/provenAt").asText()));
  }

  @Test
  @Order(2)
  void theSeriesTellWhatHappened() {
    String own = "namespace=\"" + sandbox.namespace() + "\"";
    awaitData("sum(baton_job_upgrades_total{outcome=\"succeeded\"," + own + "}) == 2");
    awaitData("count(baton_job_state{state=\"Ready\"," + own + "}) == 2");
    awaitData("count(baton_job_stopped_seconds_total{" + own + "} > 0) == 2");
    awaitData("max_over_time(baton_upgrades_waiting[10m]) == 1");
    awaitData("sum(baton_leader) == 1");
    awaitData("flink_jobmanager_job_numberOfCompletedCheckpoints{job_name=\"first\"} > 0");
    awaitData("flink_taskmanager_Status_JVM_CPU_Load");
  }

  @Test
  @Order(3)
  void everyQueryOfTheDashboardReturnsData() {
    JsonNode dashboard =
        Cluster.yaml(
            Release.kubectl("get", "configmap/baton-dashboard", "-ojsonpath={.data.baton\\.json}"));

    assertThat(dashboard.findValuesAsText("expr"))
        .hasSizeGreaterThan(10)
        .allSatisfy(
            query ->
                awaitData(
                    query
                        .replace("$__rate_interval", "1m")
                        .replace("$namespace", ".+")
                        .replace("$name", ".+")));
  }

  @Test
  @Order(4)
  void theManualListsEverySeriesAndTheAlertsUseNoOther() throws IOException {
    Set<String> served =
        Cluster.curl("http://" + Operator.leader().ip() + ":8080/metrics")
            .require()
            .lines()
            .filter(line -> line.startsWith("# TYPE baton_"))
            .map(line -> line.split(" ", -1)[2])
            .filter(name -> !name.endsWith("_max"))
            .collect(Collectors.toSet());

    // The test job's source does not report its backlog.
    assertThat(seriesIn("docs/operating.md"))
        .containsAll(served)
        .filteredOn(name -> !served.contains(name))
        .isSubsetOf("baton_job_vertex_backlog");
    assertThat(served).containsAll(seriesIn("helm/baton/monitoring/alerts.yaml"));
  }

  @Test
  @Order(5)
  void theLogIsJsonAndNamesTheResource() throws IOException {
    List<JsonNode> lines =
        new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(Operator.log()).readAll();

    assertThat(lines)
        .allMatch(line -> line.has("level"))
        .anyMatch(
            line ->
                line.path("formattedMessage")
                    .asText()
                    .startsWith(sandbox.namespace() + "/first: Upgrading"));
  }

  @Test
  @Order(6)
  void aDeletedResourcesSeriesGo() {
    sandbox.job("first").deleteAndAwaitNothingLeft();

    awaitData(
        "absent({__name__=~\"baton_job_.+\",name=\"first\"}) and on () baton_job_state{name=\"second\"}");
  }

  @Test
  @Order(7)
  void theChartRendersTheMonitorsAndTheRules() throws IOException {
    List<JsonNode> objects =
        Release.objects(
            Release.installed()
                .template(
                    "baton",
                    "--set=monitoring.serviceMonitor.enabled=true,monitoring.alerts.enabled=true,monitoring.alerts.labels.release=a")
                .require());
    Map<String, JsonNode> byKind =
        objects.stream()
            .filter(object -> object.path("apiVersion").asText().startsWith("monitoring."))
            .collect(Collectors.toMap(object -> object.path("kind").asText(), object -> object));

    assertThat(byKind).containsOnlyKeys("ServiceMonitor", "PodMonitor", "PrometheusRule");
    assertThat(byKind.get("PrometheusRule").path("spec"))
        .isEqualTo(
            Cluster.yaml(
                Files.readString(Cluster.ROOT.resolve("helm/baton/monitoring/alerts.yaml"))));
    JsonNode selector = byKind.get("ServiceMonitor").at("/spec/selector/matchLabels");
    assertThat(objects)
        .filteredOn(
            object ->
                object.path("kind").asText().equals("Service")
                    && object
                        .at("/metadata/labels")
                        .properties()
                        .containsAll(selector.properties()))
        .singleElement()
        .satisfies(
            service ->
                assertThat(Operator.leader().json().at("/metadata/labels").properties())
                    .containsAll(service.at("/spec/selector").properties()));
  }

  private static Set<String> seriesIn(String file) throws IOException {
    return Pattern.compile("baton_[a-z_]+")
        .matcher(Files.readString(Cluster.ROOT.resolve(file)))
        .results()
        .map(found -> found.group())
        .collect(Collectors.toSet());
  }

  /** A quantile of nothing is a result too, but no data. */
  private static void awaitData(String query) {
    Await.until(
        query,
        () -> {
          Outcome answer =
              Cluster.curl(
                  "http://" + PROMETHEUS + "/api/v1/query", "--data-urlencode", "query=" + query);
          return answer.succeeded()
              && Cluster.yaml(answer.out())
                  .at("/data/result")
                  .valueStream()
                  .anyMatch(series -> !series.at("/value/1").asText().equals("NaN"));
        });
  }

  /** In the node's network, where it reaches the pods. */
  private static void startPrometheus() throws IOException {
    Path directory = sandbox.directory("prometheus");
    Path file =
        Files.writeString(
            directory.resolve("prometheus.yaml"),
            CONFIGURATION
                .replace("ROOT", Cluster.ROOT.toString())
                .replace("KUBECONFIG", Cluster.kubeconfig().toString()));
    Process prometheus =
        new ProcessBuilder(
                Cluster.ROOT.resolve("dev/cluster").toString(),
                "prometheus",
                "--config.file=" + file,
                "--storage.tsdb.path=" + directory.resolve("data"),
                "--web.listen-address=" + PROMETHEUS)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile())
            .start();
    sandbox.repairAfterwards(() -> prometheus.destroyForcibly().onExit().join());
    awaitData("baton_leader == 1");
  }

  /** The autoscaler only advises, so that its series exist and it starts no handover. */
  private Manifest manifest(String name) {
    return sandbox
        .manifest(name, Flink.V2_2)
        .option("job.autoscaler.enabled", "true")
        .option("job.autoscaler.scaling.enabled", "false");
  }
}
