package dev.baton.submitter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.guard.RestGuard;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guard in a real JobManager. A proxy's header makes a caller on loopback a stranger. */
class RestGuardTest {
  private static final Flink FLINK = Flink.INSTANCE;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String STRANGER = "X-Forwarded-For";
  private static final String JOB = "/jobs/" + "a".repeat(32);

  @BeforeAll
  static void guard() throws IOException {
    Path home = FLINK.root.resolve("baton");
    Files.writeString(
        Files.createDirectories(home.resolve("cluster")).resolve("token-sha256"),
        Caller.TOKEN_SHA256);
    Files.writeString(Files.createDirectories(home.resolve("secrets")).resolve("0"), "archive\n");
    Files.writeString(
        Files.createDirectories(home.resolve("masked/0")).resolve("password"), "p\"ä&ss-wörd");
    Files.writeString(home.resolve("masked/0/user"), "ad");
    Files.writeString(home.resolve("masked/0/database"), "0");
    System.setProperty(RestGuard.DIRECTORY_PROPERTY, home.toString());
  }

  @AfterAll
  static void leaveTheClusterOpen() {
    System.clearProperty(RestGuard.DIRECTORY_PROPERTY);
  }

  @ParameterizedTest
  @CsvSource({
    "POST, /jobs",
    "PATCH, " + "/jobs/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "GET, /v1/jobs/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/yarn-cancel",
    "GET, /jobs/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/yarn%2Dstop",
    "GET, /jobs/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/yarn%252Dcancel",
    "GET, /jars/job.jar/plan",
    "GET, /jars/job.jar/%2570lan",
    "DELETE, /jars/job.jar"
  })
  void onlyBatonAndAForwardedPortMayChangeAnything(String method, String path) throws Exception {
    assertThat(call(method, path, "", STRANGER, "192.0.2.1").statusCode()).isEqualTo(403);
    assertThat(
            call(method, path, "", STRANGER, "192.0.2.1", "Authorization", "Bearer wrong")
                .statusCode())
        .isEqualTo(403);
    assertThat(
            call(method, path, "", STRANGER, "192.0.2.1", "Authorization", "Bearer " + Caller.TOKEN)
                .statusCode())
        .isNotEqualTo(403);
    assertThat(call(method, path, "", "Accept", "*/*").statusCode()).isNotEqualTo(403);
  }

  @Test
  void anOptionsValueIsMaskedAndTheAnswerStaysJson() throws Exception {
    JsonNode options = Json.parse(read("/jobmanager/config").getBytes(UTF_8));

    assertThat(options.findValuesAsText("value"))
        .contains("file:" + FLINK.root + "/baton-******", "file:" + FLINK.root + "/checkpoints");
  }

  @Test
  void aSecretsSmallNumberLeavesOptionsAndMetricsReadable() throws Exception {
    assertThat(read("/jobmanager/config")).contains("{\"key\":\"rest.bind-port\",\"value\":\"0\"}");
  }

  @Test
  void aLogIsMaskedAcrossItsChunks() throws Exception {
    String line = "a bad load: user ad, password p\"ä&ss-wörd\n";
    Files.writeString(FLINK.root.resolve("jobmanager.log"), line.repeat(20_000));

    assertThat(
            read("/jobmanager/log")
                .equals("a bad load: user ******, password ******\n".repeat(20_000)))
        .isTrue();
  }

  @Test
  void aSessionJobAddsItsOwnValues() throws Exception {
    String values = "{\"values\": [\"" + "a".repeat(32) + "\"]}";
    assertThat(read(JOB)).contains("a".repeat(32));

    assertThat(
            call("POST", "/v1" + RestGuard.SECRETS_PATH, values, STRANGER, "192.0.2.1")
                .statusCode())
        .isEqualTo(403);
    assertThat(call("POST", "/v1" + RestGuard.SECRETS_PATH, values, "Accept", "*/*").statusCode())
        .isEqualTo(200);

    assertThat(read(JOB)).contains("******").doesNotContain("a".repeat(32));
  }

  @Test
  void requestsThatAreSentAtOnceAreAnsweredOneByOne() throws IOException {
    String get = "GET %s HTTP/1.1\r\nHost: flink\r\nVia: proxy\r\n\r\n";
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), FLINK.restPort())) {
      socket.setSoTimeout(30_000);
      socket
          .getOutputStream()
          .write(
              (get.formatted("/jobmanager/config")
                      + get.formatted("/overview")
                      + get.formatted(JOB + "/yarn-cancel"))
                  .getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .containsSubsequence("200 OK", "-******", "200 OK", "slots-total", "403 Forbidden");
    }
  }

  private static String read(String path) throws Exception {
    return call("GET", path, "", STRANGER, "192.0.2.1").body();
  }

  private static HttpResponse<String> call(
      String method, String path, String body, String... headers) throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + FLINK.restPort() + path))
            .headers(headers)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString(UTF_8));
  }
}
