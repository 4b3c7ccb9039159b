package dev.baton.operator.remote;

import dev.baton.operator.observation.SubmitterView;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** HTTP with a bound on the time and the size of every reply. */
public final class Http {
  static final int MAX_REPLY_BYTES = 4 << 20;

  private final Clients plain;
  private final Executor executor;
  private final Duration timeout;
  private final FlinkTls tls;
  private final MeterRegistry meters;
  private @Nullable Secured secured;

  private record Secured(List<Long> version, Clients clients) {}

  public Http(Executor executor, Duration timeout, FlinkTls tls, MeterRegistry meters) {
    this.meters = meters;
    this.executor = executor;
    this.timeout = timeout;
    this.tls = tls;
    plain = new Clients(builder());
  }

  private HttpClient.Builder builder() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY)
        .connectTimeout(Duration.ofSeconds(2))
        .executor(executor);
  }

  private synchronized Clients secured() throws IOException, GeneralSecurityException {
    List<Long> version = tls.version();
    if (secured == null || !secured.version().equals(version)) {
      // The handshake counts as connecting, and is slow in a JVM that has just started.
      secured =
          new Secured(
              version, new Clients(builder().connectTimeout(timeout).sslContext(tls.load())));
    }
    return secured.clients();
  }

  record Reply(int status, String body) {
    boolean notFound() {
      return status == HttpURLConnection.HTTP_NOT_FOUND;
    }

    /** The body of a success. An error's body is the peer's text, and is not passed on. */
    String ok() {
      if (status / 100 != 2) {
        throw new UncheckedIOException(new IOException("HTTP status " + status));
      }
      return body;
    }
  }

  CompletableFuture<Reply> send(
      String method,
      Endpoint endpoint,
      String path,
      @Nullable String body,
      @Nullable String token) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint.resolve(path))
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json");
    String bearer = token != null ? token : endpoint.clusterToken();
    if (bearer != null) {
      request.header("Authorization", "Bearer " + bearer);
    }
    HttpClient caller;
    try {
      caller = (endpoint.tls() ? secured() : plain).of(endpoint);
    } catch (IOException | GeneralSecurityException e) {
      return CompletableFuture.failedFuture(
          new IOException(
              "the files of the chart's operator.flinkTlsSecret are not PEM with an RSA key"));
    }
    Timer.Sample sample = Timer.start(meters);
    var exchange = caller.sendAsync(request.build(), head -> new BoundedBody());
    return exchange
        .thenApply(response -> new Reply(response.statusCode(), response.body()))
        // The client's own timeout ends with the headers, and a body can trickle for ever.
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete(
            (reply, failure) -> {
              exchange.cancel(true);
              sample.stop(
                  meters.timer(
                      "baton.flink.requests",
                      "peer",
                      token == null ? "jobmanager" : "submitter",
                      "outcome",
                      reply == null ? "unanswered" : reply.status() / 100 + "xx"));
            });
  }

  /** A failure of a call, in words that hold nothing of the peer's reply. */
  public static String describe(Throwable failure) {
    Throwable cause = failure;
    while ((cause instanceof CompletionException || cause instanceof UncheckedIOException)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
      return "no answer in time";
    }
    if (cause instanceof ConnectException) {
      return SubmitterView.CONNECTION_REFUSED;
    }
    if (cause instanceof SSLException || cause.getCause() instanceof SSLException) {
      return "the TLS handshake failed; give the operator the authority and, for mutual TLS, a certificate through the chart's operator.flinkTlsSecret";
    }
    boolean ours = cause.getClass() == IOException.class && cause.getMessage() != null;
    return ours ? String.valueOf(cause.getMessage()) : cause.getClass().getSimpleName();
  }

  private static final class BoundedBody implements HttpResponse.BodySubscriber<String> {
    private final CompletableFuture<String> text = new CompletableFuture<>();
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private Flow.@Nullable Subscription subscription;

    @Override
    public CompletionStage<String> getBody() {
      return text;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
      for (ByteBuffer buffer : buffers) {
        if (bytes.size() + buffer.remaining() > MAX_REPLY_BYTES) {
          text.completeExceptionally(
              new IOException("the reply is larger than " + MAX_REPLY_BYTES + " bytes"));
          Objects.requireNonNull(subscription).cancel();
          return;
        }
        byte[] chunk = new byte[buffer.remaining()];
        buffer.get(chunk);
        bytes.writeBytes(chunk);
      }
    }

    @Override
    public void onError(Throwable failure) {
      text.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      text.complete(bytes.toString(StandardCharsets.UTF_8));
    }
  }
}
