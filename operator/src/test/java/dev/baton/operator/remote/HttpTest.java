package dev.baton.operator.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class HttpTest {
  @Test
  void readsAReplyUpToTheLimit() throws IOException {
    try (Peer peer = Peer.answering(200, "x".repeat(Http.MAX_REPLY_BYTES))) {
      assertThat(get(peer.http(), peer).join().length()).isEqualTo(Http.MAX_REPLY_BYTES);
    }
  }

  @Test
  void refusesALargerOne() throws IOException {
    try (Peer peer = Peer.answering(200, "x".repeat(Http.MAX_REPLY_BYTES + 1))) {
      assertThat(Peer.failureOf(get(peer.http(), peer))).startsWith("the reply is larger than");
    }
  }

  @Test
  void hangsUpOnABodyThatTrickles() throws IOException, InterruptedException {
    CountDownLatch hungUp = new CountDownLatch(1);
    HttpHandler trickle =
        exchange -> {
          try (OutputStream out = exchange.getResponseBody()) {
            exchange.sendResponseHeaders(200, 0);
            while (!Thread.currentThread().isInterrupted()) {
              out.write(' ');
              out.flush();
              LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
          } catch (IOException closed) {
            hungUp.countDown();
          }
        };
    try (Peer peer = new Peer(trickle)) {
      assertThat(Peer.failureOf(get(peer.http(Duration.ofSeconds(3)), peer)))
          .isEqualTo("no answer in time");
      assertThat(hungUp.await(1, TimeUnit.MINUTES)).as("the connection was closed").isTrue();
    }
  }

  @Test
  void passesOnNothingOfAnErrorsBody() throws IOException {
    try (Peer peer = Peer.answering(500, "password=hunter22")) {
      assertThat(Peer.failureOf(get(peer.http(), peer))).isEqualTo("HTTP status 500");
    }
  }

  @Test
  void followsNoRedirect() throws IOException {
    HttpHandler redirect =
        exchange -> {
          exchange.getResponseHeaders().set("Location", "/elsewhere");
          exchange.sendResponseHeaders(
              exchange.getRequestURI().getPath().equals("/") ? 302 : 200, -1);
          exchange.close();
        };
    try (Peer peer = new Peer(redirect)) {
      assertThat(Peer.failureOf(get(peer.http(), peer))).isEqualTo("HTTP status 302");
    }
  }

  private static CompletableFuture<String> get(Http http, Peer peer) {
    return http.send("GET", peer.endpoint(), "/", null, null).thenApply(Http.Reply::ok);
  }
}
