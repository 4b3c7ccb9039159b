package dev.baton.operator.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A server on loopback that answers as no sound JobManager would. */
final class Peer implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  Peer(HttpHandler handler) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.setExecutor(threads);
    server.start();
  }

  static Peer answering(int status, String body) throws IOException {
    return new Peer(
        exchange -> {
          exchange.sendResponseHeaders(status, 0);
          try (OutputStream out = exchange.getResponseBody()) {
            out.write(body.getBytes(UTF_8));
          }
        });
  }

  Endpoint endpoint() {
    return new Endpoint(
        server.getAddress().getAddress().getHostAddress(), server.getAddress().getPort());
  }

  Http http(Duration timeout) {
    return new Http(threads, timeout, new FlinkTls(Path.of("none")), new SimpleMeterRegistry());
  }

  Http http() {
    return http(Duration.ofMinutes(1));
  }

  /** What users are told of a call that must fail. */
  static String failureOf(CompletableFuture<?> call) {
    Throwable failure = catchThrowable(call::join);
    assertThat(failure).as("the call's failure").isNotNull();
    return Http.describe(failure);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
