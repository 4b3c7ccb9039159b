package dev.baton.submitter.assumptions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** A JobManager as the operator sees it. */
record Rest(int port) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ObjectMapper JSON = new ObjectMapper();

  JsonNode get(String path) throws IOException, InterruptedException {
    return send("GET", path, Map.of());
  }

  JsonNode send(String method, String path, Map<String, String> body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(
                method,
                body.isEmpty()
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
            .build();
    return JSON.readTree(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  String state(JobID job) throws IOException, InterruptedException {
    return get("/jobs/" + job + "/status").path("status").asText();
  }

  void awaitState(JobID job, String state) {
    await().pollInterval(Duration.ofMillis(5)).until(() -> state(job), state::equals);
  }

  /** Flink takes no snapshot before it has heard that every task runs. */
  void awaitAllTasks(JobID job) {
    await()
        .until(
            () -> {
              for (JsonNode each : get("/jobs/overview").path("jobs")) {
                if (each.path("jid").asText().equals(job.toString())) {
                  return each.at("/tasks/running").equals(each.at("/tasks/total"));
                }
              }
              return false;
            });
  }

  /** Asks for a stop with a savepoint, and returns the operation's result. */
  JsonNode stop(JobID job, String triggerId, String directory) throws Exception {
    send(
        "POST",
        "/jobs/" + job + "/stop",
        Map.of("triggerId", triggerId, "targetDirectory", directory));
    return result("/jobs/" + job + "/savepoints/" + triggerId);
  }

  /** Takes a checkpoint, and returns its id. */
  long checkpoint(JobID job) throws Exception {
    String path = "/jobs/" + job + "/checkpoints";
    String triggerId = new JobID().toString();
    send("POST", path, Map.of("triggerId", triggerId));
    JsonNode result = result(path + "/" + triggerId);
    assertThat(result.hasNonNull("checkpointId")).as("%s", result).isTrue();
    return result.path("checkpointId").asLong();
  }

  private JsonNode result(String path) {
    return await()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> get(path), answer -> answer.at("/status/id").asText().equals("COMPLETED"))
        .path("operation");
  }
}
