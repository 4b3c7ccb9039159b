package dev.baton.submitter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.submitter.attempt.Json;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** Calls a submitter as the operator does. */
final class Caller {
  static final String POD = "pod-1";
  static final String TOKEN = "test";
  static final String TOKEN_SHA256 =
      "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final int port;

  Caller(int port) {
    this.port = port;
  }

  static ObjectNode attempt(JobID job, int port, List<String> args) {
    ObjectNode attempt =
        Json.object()
            .put("format", 1)
            .put("namespace", "team")
            .put("name", "orders")
            .put("uid", "uid-1")
            .put("number", 7)
            .put("jobId", job.toHexString())
            .put("jar", Flink.INSTANCE.jar.toString())
            .put("tokenSha256", TOKEN_SHA256)
            .put("port", port)
            .put("restAddress", "localhost")
            .put("blobPort", Flink.INSTANCE.cluster.getClusterInformation().getBlobServerPort())
            .put("restPort", Flink.INSTANCE.restPort());
    args.forEach(attempt.putArray("args")::add);
    return attempt;
  }

  HttpResponse<String> send(String call, String token, String body) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/" + call));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofString(body));
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  int statusOf(String call, String body) throws Exception {
    return send(call, TOKEN, body).statusCode();
  }

  JsonNode call(String call, JsonNode body) throws Exception {
    HttpResponse<String> response = send(call, TOKEN, body == null ? null : body.toString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body().getBytes(UTF_8));
  }

  JsonNode state() throws Exception {
    return call("state", null);
  }

  JsonNode awaitPhase(String phase) {
    JsonNode state =
        await()
            .ignoreException(ConnectException.class)
            .until(
                this::state, now -> List.of(phase, "FAILED").contains(now.path("phase").asText()));
    assertThat(state.path("phase").asText()).as(state.toString()).isEqualTo(phase);
    return state;
  }

  String awaitFailure(String kind) {
    JsonNode failure = awaitPhase("FAILED").path("failure");
    assertThat(failure.path("kind").asText()).as(failure.toString()).isEqualTo(kind);
    return failure.path("message").asText();
  }

  JsonNode release(String restorePath, boolean allowNonRestoredState) throws Exception {
    return call(
        "release",
        Json.object()
            .put("pod", POD)
            .put("restorePath", restorePath)
            .put("allowNonRestoredState", allowNonRestoredState));
  }

  /** Asks without waiting for the answer, and returns the question's id. */
  String ask(JsonNode run, String otherwise) throws Exception {
    String id = UUID.randomUUID().toString();
    call("search", Json.object().put("id", id).put("otherwise", otherwise).set("run", run));
    return id;
  }

  /** Searches as the check before a stop does, with further fields of the request. */
  JsonNode check(String snapshot, Consumer<ObjectNode> change) throws Exception {
    String id = UUID.randomUUID().toString();
    ObjectNode request =
        Json.object().put("id", id).put("otherwise", snapshot).put("thorough", true);
    change.accept(request);
    call("search", request);
    JsonNode answer = awaitAnswer(id);
    assertThat(answer.hasNonNull("error")).as(answer.toString()).isFalse();
    return answer;
  }

  /** Checks as kubectl baton check --open-operators does, and returns what came of the opening. */
  JsonNode open(String snapshot, Duration limit) throws Exception {
    return check(
            snapshot,
            request -> request.put("rehearsal", true).put("openWithinMillis", limit.toMillis()))
        .path("opening");
  }

  JsonNode awaitAnswer(String id) {
    return await()
        .until(
            () ->
                state().path("answers").findParents("id").stream()
                    .filter(answer -> answer.path("id").asText().equals(id))
                    .findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  JsonNode search(JsonNode run, String otherwise) throws Exception {
    return awaitAnswer(ask(run, otherwise));
  }
}
