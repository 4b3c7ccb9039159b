package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.operator.decide.model.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What status, logs and plan make of given answers. What real ones are like is tested end to end.
 */
class OnCallTest {
  private static final String API = "/apis/flink.baton.dev/v1beta1";
  private static final String SHOP = API + "/namespaces/shop";
  private static final String PODS = "/api/v1/namespaces/shop/pods";
  private static final String FLINK = PODS + "/http:jm-1:8081/proxy";
  private static final String RUN =
      "current: {attempt: {number: 1, cluster: 1, jobId: j, purpose: Start, version: {revision: old}}, launch: {checkpointing: Periodic, releasedAt: '2026-01-01T00:00:00Z'}, storage: {checkpointDirectory: /checkpoints}, progress: {}}";
  private static final String RUNNING =
      "ready: true, reason: Running, jobStatus: {state: RUNNING}, " + RUN;
  private static final String SESSION_SPEC =
      "{image: 'flink:2.2', flinkVersion: v2_2, jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 2g}}}";

  @TempDir Path directory;
  private final MockApiServer server = new MockApiServer();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void theListHasTheWorstFirst() throws IOException {
    String deployments =
        list(
            deployment("a-suspended", "ready: true, reason: Suspended"),
            deployment("b-running", RUNNING).replace("{job: {}}", "{job: unreadable}"),
            deployment("c-upgrading", "reason: Preparing"),
            deployment(
                "d-stalled", stalled("CheckpointsFailing") + ", jobStatus: {state: RUNNING}"),
            deployment("f-stalled-and-down", stalled("StorageUnreachable")));
    server.serve(API + "/flinkdeployments", deployments);
    server.serve(SHOP + "/flinkdeployments", "{items: []}");
    server.serve(
        API + "/flinksessionjobs", list(sessionJob("e-down", "reason: JobLost, error: lost")));
    server.serve(SHOP + "/flinksessionjobs", "{items: []}");

    assertThat(baton("status", "-A").out())
        .startsWith("NAMESPACE")
        .containsSubsequence(
            "f-stalled-and-down",
            "the cause?",
            "flinksessionjob/e-down",
            "d-stalled",
            "c-upgrading",
            "b-running",
            "a-suspended");
    assertThat(
            Invocation.yaml(baton("status", "-A", "-o", "json").out())
                .at("/items/0/reason")
                .asText())
        .isEqualTo("StorageUnreachable");
    assertThat(baton("status"))
        .isEqualTo(new Invocation(0, "", "Baton has no jobs in the namespace shop.\n"));
    assertThat(baton("status", "-A", "orders").err()).contains("leave out the NAME");
    assertThat(baton("status", "-w").err()).contains("give its NAME");
  }

  @Test
  void oneJobHasFlinksFigures() throws IOException {
    server.serve(SHOP + "/flinkdeployments/orders", deployment("orders", RUNNING));
    server.serve(PODS, list(pod(1, "old")));
    server.serve(
        FLINK + "/jobs/j",
        "{state: RUNNING, vertices: [{id: a, parallelism: 1}, {id: b, parallelism: 4}], plan: {nodes: [{id: a}, {id: b, inputs: [{id: a}]}]}}");
    server.serveText(FLINK + "/jobs/j/metrics", "[{\"id\": \"numRestarts\", \"value\": \"2\"}]");
    String metrics = FLINK + "/jobs/j/vertices/a/subtasks/metrics";
    server.serveText(
        metrics,
        "[{\"id\": \"numRecordsOutPerSecond\"}, {\"id\": \"Source__n[1].numRecordsOutPerSecond\"}]");
    server.serveText(
        metrics + "?agg=sum&get=Source__n%5B1%5D.numRecordsOutPerSecond", "[{\"sum\": 1234.4}]");
    server.serve(
        FLINK + "/jobs/j/checkpoints",
        "{counts: {failed: 5}, latest: {completed: {id: 1, trigger_timestamp: 1}, failed: {id: 2, failure_message: expired}}}");

    assertThat(baton("status", "orders").out().replaceAll(" +", " "))
        .contains(
            "Parallelism: 4",
            "Restarts: 2",
            "Throughput: 1,234 records/s",
            "Failed checkpoints: 5, including the last: expired");
    assertThat(
            Invocation.yaml(baton("status", "orders", "-o", "json").out())
                .path("checkpointAgeSeconds")
                .isNumber())
        .isTrue();

    server.forbid(FLINK + "/jobs/j/metrics");
    assertThat(baton("status", "orders").out())
        .contains("Ready (Running)", "you may not get pods/proxy");
  }

  @Test
  void aSuspendedJobSaysWhereItsStateIs() throws IOException {
    String suspended =
        "ready: true, reason: Suspended, suspended: true, "
            + RUN.replace("progress: {}", "progress: {}, end: {outcome: Stopped, savepoint: /sp}");
    server.serve(SHOP + "/flinkdeployments/orders", deployment("orders", suspended));
    assertThat(baton("status", "orders").out())
        .containsPattern("Savepoint: +/sp")
        .doesNotContain("Resumes");

    server.serve(
        SHOP + "/flinkdeployments/orders",
        deployment("orders", suspended.replace(", savepoint: /sp", "")));
    assertThat(baton("status", "orders").out())
        .containsPattern("Resumes from: +its newest checkpoint in /checkpoints");
  }

  @Test
  void aSessionHasItsSlotsAndJobsAndItsPlanNamesThoseThatMove() throws IOException {
    String session =
        deployment(
                "session",
                "ready: true, reason: Running, session: {serving: 1, served: {revision: old}}")
            .replace("{job: {}}", SESSION_SPEC);
    server.serve(SHOP + "/flinkdeployments/session", session);
    server.serve(
        SHOP + "/flinksessionjobs",
        list(
            sessionJob("stream", RUNNING.replace("storage: {", "storage: {recorded: true, ")),
            sessionJob("in-memory", RUNNING),
            sessionJob(
                "in-pod",
                RUNNING.replace(
                    "checkpointDirectory: /checkpoints",
                    "recorded: true, checkpointDirectory: 'file:///tmp/c'")),
            sessionJob(
                "refused",
                "reason: InvalidSpec, " + RUN.replace("storage: {", "storage: {recorded: true, ")),
            sessionJob("batch", RUNNING.replace("Periodic", "Never")),
            sessionJob("idle", "ready: true, reason: Suspended"),
            sessionJob("foreign", RUNNING)
                .replace("deploymentName: session", "deploymentName: other")));
    server.serve(PODS, list(pod(1, "old")));
    server.serve(FLINK + "/overview", "{slots-total: 4, slots-available: 1, taskmanagers: 2}");
    server.serve("/apis/apps/v1/namespaces/shop/controllerrevisions", "{items: []}");
    Path file =
        Files.writeString(
            directory.resolve("session.yaml"),
            "---\n{apiVersion: flink.baton.dev/v1beta1, kind: FlinkDeployment, metadata: {name: session}, spec: "
                + SESSION_SPEC
                + "}");

    assertThat(baton("status", "session").out())
        .contains(
            "3 of 4 in use, on 2 TaskManagers", "flinksessionjob/stream", "flinksessionjob/idle")
        .doesNotContain("foreign");
    assertThat(baton("plan", "-f", file.toString()).out())
        .contains(
            "move to the new cluster: flinksessionjob/stream\n",
            "start empty: flinksessionjob/in-memory, flinksessionjob/in-pod\n",
            "until their own spec is valid: flinksessionjob/refused\n",
            "finish on the old cluster: flinksessionjob/batch\n")
        .doesNotContain("Recreate");

    Files.writeString(
        file,
        Files.readString(file)
            .replace("flinkVersion:", "upgrade: {strategy: Recreate}, flinkVersion:"));
    assertThat(baton("plan", "-f", file.toString()).out()).contains("has the upgrade called off");
  }

  @Test
  void theFailingVersionsLogComesFirstEvenIfItsClusterIsTheOlder() throws IOException {
    server.serve(
        SHOP + "/flinkdeployments/orders", deployment("orders", stalled("JobFailed") + ", " + RUN));
    server.serve(PODS, list(pod(1, "old"), pod(2, "new")));
    server.serveText(PODS + "/jm-1/log", line(1, "dropped") + line(2, "failing"));
    server.serveText(PODS + "/jm-2/log", line(3, "starting"));

    assertThat(baton("logs", "orders", "--tail", "1"))
        .isEqualTo(
            new Invocation(0, "[jm-1] failing\n[jm-2] starting\n", "JobFailed: the cause?\n"));
  }

  @Test
  void aCandidatesLogComesFirstUnlessTheRunningJobsCheckpointsFail() throws IOException {
    String both =
        ", candidate: {attempt: {number: 2, cluster: 2, jobId: k, purpose: Upgrade, version: {revision: new}}}, "
            + RUN;
    server.serve(PODS, list(pod(1, "old"), pod(2, "new")));
    server.serveText(PODS + "/jm-1/log", line(1, "running"));
    server.serveText(PODS + "/jm-2/log", line(2, "waiting"));

    server.serve(
        SHOP + "/flinkdeployments/orders", deployment("orders", stalled("CrashLooping") + both));
    assertThat(baton("logs", "orders").out()).isEqualTo("[jm-2] waiting\n[jm-1] running\n");

    server.serve(
        SHOP + "/flinkdeployments/orders",
        deployment("orders", stalled("CheckpointsFailing") + both));
    assertThat(baton("logs", "orders").out()).isEqualTo("[jm-1] running\n[jm-2] waiting\n");
  }

  @Test
  void followingGoesOnWithTheNextClusterRepeatsNoLineAndEndsWithTheJob() throws Exception {
    server.serve(SHOP + "/flinkdeployments/orders", deployment("orders", RUNNING));
    server.serve(PODS, list(pod(1, "old")));
    server.serveText(PODS + "/jm-1/log", line(1, "one"));
    server.serveText(PODS + "/jm-2/log", line(3, "three"));
    String kubeconfig = server.kubeconfig(directory, "{}").toString();
    var logs =
        CompletableFuture.supplyAsync(
            () -> Invocation.of("logs", "orders", "-f", "--kubeconfig", kubeconfig));

    awaitRequestsToFollow("jm-1", 1);
    server.serveText(PODS + "/jm-1/log", line(1, "one") + line(2, "two"));
    awaitRequestsToFollow("jm-1", 3);
    server.fail(PODS);
    awaitRequests(PODS + "\\?.*", count(PODS + "\\?.*") + 5);
    server.serve(PODS, list(pod(2, "new")));
    awaitRequestsToFollow("jm-2", 2);
    server.serve(
        SHOP + "/flinkdeployments/orders", deployment("orders", "ready: true, reason: Suspended"));

    assertThat(logs.get(1, TimeUnit.MINUTES))
        .isEqualTo(new Invocation(0, "one\ntwo\n[jm-2] three\n", ""));
  }

  @Test
  void aSessionJobGetsOnlyItsOwnLinesWithTheirStackTraces() throws IOException {
    String own = Ids.job("uid", 1);
    String graph = "a".repeat(32);
    String vertex = "c".repeat(32);
    server.serve(
        SHOP + "/flinksessionjobs/orders",
        sessionJob("orders", "sequence: 1, ready: true, reason: Suspended"));
    server.serve(
        SHOP + "/flinkdeployments/session", deployment("session", "session: {serving: 1}"));
    server.serve(PODS, list(pod(1, "old")));
    List<String> ownLines =
        List.of(
            "2026-01-01 00:00:01,000 INFO  Graph [] - Created execution graph "
                + graph
                + " for job "
                + own
                + ".",
            "2026-01-01 00:00:02,000 INFO  Graph [] - Map (1/1) ("
                + graph
                + "_"
                + vertex
                + "_0_0) switched to FAILED.",
            "java.lang.IllegalStateException: ours",
            "and its second line",
            "\tat com.example.Mapper.map(Mapper.java:1)",
            "2026-01-01 00:00:04,000 WARN  Mapper [" + own + "] - a line of the user's");
    List<String> all = new ArrayList<>(ownLines);
    all.add(
        5,
        "2026-01-01 00:00:03,000 INFO  Graph [] - Map (1/1) ("
            + "b".repeat(32)
            + "_"
            + vertex
            + "_0_0) switched to FAILED.");
    all.add(6, "java.lang.IllegalStateException: theirs");
    all.add(5, "+I[a record that another job prints]");
    all.add("3> and one more");
    server.serveText(
        PODS + "/jm-1/log", all.stream().map(text -> line(1, text)).collect(Collectors.joining()));

    assertThat(baton("logs", "orders").out().lines()).containsExactlyElementsOf(ownLines);
    assertThat(baton("logs", "orders", "--tail", "2").out().lines())
        .containsExactlyElementsOf(ownLines.subList(4, 6));
  }

  private void awaitRequestsToFollow(String pod, int count) throws InterruptedException {
    awaitRequests(".*/" + pod + "/log.*follow=true.*", count);
  }

  private void awaitRequests(String pattern, long count) throws InterruptedException {
    Instant deadline = Instant.now().plusSeconds(60);
    while (count(pattern) < count) {
      assertThat(Instant.now()).as("the wait for " + pattern).isBefore(deadline);
      Thread.sleep(50);
    }
  }

  private long count(String pattern) {
    return server.requests.stream().filter(request -> request.uri().matches(pattern)).count();
  }

  private Invocation baton(String... arguments) throws IOException {
    return Invocation.of(
        Stream.concat(
                Stream.of(arguments),
                Stream.of("--kubeconfig", server.kubeconfig(directory, "{}").toString()))
            .toArray(String[]::new));
  }

  private static String line(int second, String text) {
    return "2026-01-01T00:00:0" + second + ".123456789Z " + text + "\n";
  }

  private static String list(String... items) {
    return "{items: [" + String.join(", ", items) + "]}";
  }

  private static String stalled(String reason) {
    return "reason: "
        + reason
        + ", error: cause, conditions: [{type: Ready, status: 'False', message: \"the cause\\e\", lastTransitionTime: '2026-01-01T00:00:00Z'}, {type: Stalled, status: 'True'}]";
  }

  private static String deployment(String name, String status) {
    return "{apiVersion: flink.baton.dev/v1beta1, kind: FlinkDeployment, metadata: {name: %s, namespace: shop, uid: uid, generation: 1}, spec: {job: {}}, status: {observedGeneration: 1, %s}}"
        .formatted(name, status);
  }

  private static String sessionJob(String name, String status) {
    return deployment(name, status)
        .replace("FlinkDeployment", "FlinkSessionJob")
        .replace("spec: {", "spec: {deploymentName: session, ");
  }

  private static String pod(int cluster, String revision) {
    return """
        {apiVersion: v1, kind: Pod,
         metadata: {name: jm-%d, namespace: shop, uid: pod-%d, resourceVersion: '1', labels: {flink.baton.dev/cluster: '%d', flink.baton.dev/revision: %s}},
         spec: {containers: [{name: flink-main-container, ports: [{name: rest, containerPort: 8081}]}]},
         status: {phase: Running, conditions: [{type: Ready, status: 'True'}], containerStatuses: [{name: flink-main-container, restartCount: 0, state: {running: {}}}]}}"""
        .formatted(cluster, cluster, cluster, revision);
  }
}
