package dev.baton.operator.metrics;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts the requests that the API server has answered. */
public final class ApiCalls implements Interceptor {
  private static final Pattern RESOURCE =
      Pattern.compile("/(?:api|apis/[^/]+)/[^/]+/(?:namespaces/[^/]+/)?([a-z]+)");

  private final MeterRegistry registry;

  public ApiCalls(MeterRegistry registry) {
    this.registry = registry;
  }

  @Override
  public void after(
      HttpRequest request,
      HttpResponse<?> response,
      AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    Matcher resource = RESOURCE.matcher(request.uri().getPath());
    boolean watch = String.valueOf(request.uri().getQuery()).contains("watch=true");
    Counter.builder("baton.api.requests")
        .description("Requests that the API server has answered")
        .tag("method", watch ? "WATCH" : request.method())
        .tag("resource", resource.find() ? resource.group(1) : "discovery")
        .tag("code", Integer.toString(response.code()))
        .register(registry)
        .increment();
  }
}
