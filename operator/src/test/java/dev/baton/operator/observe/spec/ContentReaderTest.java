package dev.baton.operator.observe.spec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.reconcile.FullStatus;
import dev.baton.operator.remote.Tokens;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When an answer is used again, against a server on loopback. */
class ContentReaderTest {
  private static final Instant NOW = Instant.EPOCH;
  private static final FlinkDeploymentStatus AT_REST = FlinkDeploymentStatus.NEW;
  private static final FlinkDeploymentStatus CHECKED =
      AT_REST.withCandidate(FullStatus.sample().candidate());
  private static final FlinkDeploymentStatus UNCHECKED =
      AT_REST.withCandidate(CHECKED.candidate().withCheckedAt(null));

  private HttpServer server;
  private KubernetesClient client;
  private ContentReader reader;
  private volatile int code = 200;
  private volatile String value = "first";

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    Config config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
            .build();
    client = new KubernetesClientBuilder().withConfig(config).build();
    reader =
        new ContentReader(client, new Owner("shop", "orders", "uid"), new Tokens(new byte[32]));
  }

  @AfterEach
  void stop() {
    client.close();
    server.stop(0);
  }

  @Test
  void atRestAnAnswerLastsForTheIntervalOrUntilTheSpecIsEdited() {
    script(1, AT_REST, NOW);
    value = "second";
    assertThat(script(1, AT_REST, NOW.plusSeconds(14))).contains("first");
    assertThat(script(1, AT_REST, NOW.plusSeconds(15))).contains("second");
    value = "third";
    assertThat(script(2, AT_REST, NOW.plusSeconds(16))).contains("third");
  }

  @Test
  void whatIsAppliedJustAfterTheSpecIsSeenUntilTheCandidateIsChecked() {
    code = 404;
    assertThat(script(1, AT_REST, NOW)).isEmpty();
    assertThat(reader.secretDigest("storage")).isEmpty();

    code = 200;
    assertThat(script(1, UNCHECKED, NOW)).contains("first");
    assertThat(reader.secretDigest("storage")).isPresent();
    value = "second";
    assertThat(script(1, UNCHECKED, NOW.plusSeconds(10))).contains("second");

    value = "third";
    assertThat(script(1, CHECKED, NOW.plusSeconds(24)))
        .as("during the handover")
        .contains("second");
  }

  @Test
  void aForbiddenSecretIsReportedUntilItMayBeReadAndThenGivesOnlyAHash() {
    code = 403;
    reader.begin(1, AT_REST, NOW);
    assertThatThrownBy(() -> reader.secretDigest("storage"))
        .isInstanceOf(ContentSource.ForbiddenSecret.class);
    assertThat(reader.nextRead()).isPresent();

    code = 200;
    reader.begin(1, AT_REST, NOW.plus(ContentReader.INTERVAL));
    assertThat(reader.secretDigest("storage").orElseThrow()).doesNotContain(value);
  }

  @Test
  void aPassThatUsesAnEarlierAnswerDoesNotPutOffTheNextRead() {
    script(1, AT_REST, NOW);

    script(1, AT_REST, NOW.plusSeconds(14));

    assertThat(reader.nextRead()).contains(NOW.plus(ContentReader.INTERVAL));
  }

  private Optional<String> script(long generation, FlinkDeploymentStatus status, Instant now) {
    reader.begin(generation, status, now);
    return reader.configMap("scripts").map(data -> data.texts().get("a"));
  }

  private void answer(HttpExchange exchange) throws IOException {
    String kind = exchange.getRequestURI().getPath().contains("/secrets/") ? "Secret" : "ConfigMap";
    String body =
        code == 200
            ? "{'apiVersion': 'v1', 'kind': '%s', 'data': {'a': '%s'}}".formatted(kind, value)
            : "{'apiVersion': 'v1', 'kind': 'Status', 'code': %d}".formatted(code);
    exchange.sendResponseHeaders(code, 0);
    try (exchange) {
      exchange.getResponseBody().write(body.replace('\'', '"').getBytes(UTF_8));
    }
  }
}
