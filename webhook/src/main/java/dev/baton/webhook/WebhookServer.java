package dev.baton.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.baton.webhook.admission.Admission;
import dev.baton.webhook.eviction.Evictions;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;

/** Serves reviews and probes over HTTPS, with a bound on threads, connections, bytes and time. */
final class WebhookServer implements AutoCloseable {
  private static final int THREADS = 8;

  static {
    // The JDK's server takes its limits from properties alone. Times are in seconds.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "30");
    System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "512");
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
  }

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final HttpsServer server;
  private final Admission admission;
  private final Evictions evictions;
  private final BooleanSupplier ready;

  WebhookServer(
      InetSocketAddress address,
      SSLContext tls,
      Admission admission,
      Evictions evictions,
      BooleanSupplier ready)
      throws IOException {
    this.admission = admission;
    this.evictions = evictions;
    this.ready = ready;
    server = HttpsServer.create(address, 256);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath()) {
        case "POST /validate" -> answer(exchange, admission.review(exchange.getRequestBody()));
        case "POST /evict" -> answer(exchange, evictions.review(exchange.getRequestBody()));
        case "GET /healthz" -> reply(exchange, 200, "alive");
        case "GET /readyz" -> {
          if (ready.getAsBoolean()) {
            reply(exchange, 200, "ready");
          } else {
            reply(exchange, 503, "the published CA bundle does not trust this pod's certificate");
          }
        }
        default ->
            reply(exchange, 404, "use POST /validate, POST /evict, GET /healthz or GET /readyz");
      }
    }
  }

  private static void answer(HttpExchange exchange, Optional<byte[]> answer) throws IOException {
    // Closing on unread bytes would reset the connection before the caller has read the answer.
    exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
    if (answer.isPresent()) {
      reply(exchange, 200, "application/json", answer.get());
    } else {
      reply(exchange, 400, "the body is not an AdmissionReview with a request.uid");
    }
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    reply(exchange, status, "text/plain", text.getBytes(UTF_8));
  }

  private static void reply(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    // The API server does not resend a review, so it must never hold a connection to a pod that
    // may stop. Spec changes are rare enough to pay for a handshake each.
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(1);
    threads.shutdownNow();
  }
}
