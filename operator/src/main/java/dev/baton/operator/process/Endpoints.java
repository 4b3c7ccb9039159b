package dev.baton.operator.process;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** The probes and the metrics. */
final class Endpoints {
  private static final int PORT = 8080;

  private Endpoints() {}

  static void serve(BooleanSupplier alive, BooleanSupplier ready, PrometheusMeterRegistry meters)
      throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(PORT), 0);
    server.createContext("/healthz", exchange -> probe(exchange, alive.getAsBoolean()));
    server.createContext("/readyz", exchange -> probe(exchange, ready.getAsBoolean()));
    server.createContext(
        "/metrics",
        exchange -> {
          try (OutputStream out = reply(exchange, HttpURLConnection.HTTP_OK)) {
            meters.scrape(out);
          }
        });
    server.setExecutor(Executors.newFixedThreadPool(2));
    server.start();
  }

  private static void probe(HttpExchange exchange, boolean good) throws IOException {
    try (OutputStream out =
        reply(exchange, good ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE)) {
      out.write((good ? "ok\n" : "not ok\n").getBytes(StandardCharsets.UTF_8));
    }
  }

  /** The reply is sent in chunks, since the metrics of thousands of jobs are megabytes. */
  private static OutputStream reply(HttpExchange exchange, int status) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    exchange.sendResponseHeaders(status, 0);
    return exchange.getResponseBody();
  }
}
