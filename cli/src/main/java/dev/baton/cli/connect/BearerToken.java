package dev.baton.cli.connect;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Sends a token with each request, and gets another once it has expired or been refused. */
final class BearerToken implements Interceptor {
  private final Supplier<Credential> source;
  private Credential credential;

  BearerToken(Credential first, Supplier<Credential> source) {
    this.credential = first;
    this.source = source;
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    authorize(builder, false);
  }

  @Override
  public CompletableFuture<Boolean> afterFailure(
      BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
    boolean refused = response.code() == HttpURLConnection.HTTP_UNAUTHORIZED;
    if (refused) {
      authorize(builder, true);
    }
    return CompletableFuture.completedFuture(refused);
  }

  private synchronized void authorize(BasicBuilder builder, boolean refused) {
    if (refused || credential.expiry().isBefore(Instant.now())) {
      credential = source.get();
    }
    if (credential.token() != null) {
      builder.setHeader("Authorization", "Bearer " + credential.token());
    }
  }
}
