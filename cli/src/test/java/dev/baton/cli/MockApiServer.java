package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * Gives fixed answers on a loopback port, and 404 for any other path. An answer for a path with its
 * query comes first.
 */
final class MockApiServer implements AutoCloseable {
  record Request(String method, String uri, Headers headers) {}

  private record Answer(int code, String body) {}

  final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Map<String, Answer> answers = new ConcurrentHashMap<>();
  private final HttpServer server;
  private volatile Predicate<String> authorized = header -> true;

  MockApiServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  void serve(String path, String yaml) {
    answers.put(path, new Answer(200, Invocation.yaml(yaml).toString()));
  }

  void serveText(String path, String text) {
    answers.put(path, new Answer(200, text));
  }

  void forbid(String path) {
    answers.put(path, failure(403, "forbidden"));
  }

  void fail(String path) {
    answers.put(path, failure(503, "unavailable"));
  }

  void acceptOnly(String token) {
    authorized = ("Bearer " + token)::equals;
  }

  /** Takes the entry of its one user, in YAML. The namespace is shop. */
  Path kubeconfig(Path directory, String user) throws IOException {
    return Files.writeString(
        directory.resolve("kubeconfig"),
        """
        apiVersion: v1
        kind: Config
        current-context: mock
        contexts: [{name: mock, context: {cluster: mock, user: me, namespace: shop}}]
        clusters: [{name: mock, cluster: {server: "%s"}}]
        users: [{name: me, user: %s}]
        """
            .formatted(url(), user));
  }

  private void answer(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getRequestHeaders();
    requests.add(
        new Request(exchange.getRequestMethod(), exchange.getRequestURI().toString(), headers));
    Answer answer =
        authorized.test(headers.getFirst("Authorization"))
            ? answers.getOrDefault(
                exchange.getRequestURI().toString(),
                answers.getOrDefault(exchange.getRequestURI().getPath(), failure(404, "not found")))
            : failure(401, "Unauthorized");
    byte[] body = answer.body().getBytes(UTF_8);
    exchange.getRequestBody().readAllBytes();
    exchange.sendResponseHeaders(answer.code(), body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }

  private static Answer failure(int code, String message) {
    return new Answer(
        code,
        "{\"apiVersion\": \"v1\", \"kind\": \"Status\", \"code\": %d, \"message\": \"%s\"}"
            .formatted(code, message));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
