package dev.baton.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.Defaults;
import dev.baton.webhook.admission.Admission;
import dev.baton.webhook.eviction.Evictions;
import dev.baton.webhook.tls.LocalTls;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WebhookServerTest {
  private static final AtomicBoolean READY = new AtomicBoolean();
  private static LocalTls tls;
  private static WebhookServer server;
  private static HttpClient http;

  @BeforeAll
  static void start() throws Exception {
    System.setProperty("sun.net.httpserver.maxReqTime", "5");
    tls = LocalTls.create();
    server =
        new WebhookServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            tls.server(),
            new Admission(Defaults.NONE),
            new Evictions(
                new KubernetesClientBuilder().withConfig(Config.empty()).build(),
                InstantSource.system()),
            READY::get);
    http = HttpClient.newBuilder().sslContext(tls.client()).build();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void isAliveBeforeItIsReady() throws Exception {
    assertThat(send(to("/healthz")).statusCode()).isEqualTo(200);
    assertThat(send(to("/readyz")).statusCode()).isEqualTo(503);
    READY.set(true);
    assertThat(send(to("/readyz")).statusCode()).isEqualTo(200);
  }

  @Test
  void answersAnOversizedReview() throws Exception {
    String review = "{\"request\":{\"uid\":\"u\",\"object\":\"" + "x".repeat(5 << 20) + "\"}}";

    HttpResponse<String> response = post(review);

    assertThat(response.body()).contains("\"uid\":\"u\"", "\"allowed\":false", "too large");
    assertThat(response.headers().firstValue("Connection")).contains("close");
  }

  @Test
  void refusesWhatIsNoReview() throws Exception {
    assertThat(post("{").statusCode()).isEqualTo(400);
    assertThat(post("{}").statusCode()).isEqualTo(400);
    assertThat(send(to("/validate")).statusCode()).isEqualTo(404);
  }

  @Test
  void hangsUpOnARequestThatNeverEnds() throws Exception {
    try (Socket socket = tls.client().getSocketFactory().createSocket("localhost", server.port())) {
      socket
          .getOutputStream()
          .write("POST /validate HTTP/1.1\r\nContent-Length: 100\r\n\r\n{".getBytes(UTF_8));

      assertThat(readOrEnd(socket)).isEqualTo(-1);
    }
    assertThat(send(to("/healthz")).statusCode()).isEqualTo(200);
  }

  private static int readOrEnd(Socket socket) {
    try {
      return socket.getInputStream().read();
    } catch (IOException reset) {
      return -1;
    }
  }

  private static HttpResponse<String> post(String body) throws Exception {
    return send(to("/validate?timeout=10s").POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private static HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create("https://localhost:" + server.port() + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
