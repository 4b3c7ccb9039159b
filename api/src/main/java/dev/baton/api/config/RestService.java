package dev.baton.api.config;

import java.util.Map;
import java.util.stream.Stream;

/** What the options ask of the Service {@code <name>-rest}. */
public record RestService(
    String type, boolean headless, Map<String, String> labels, Map<String, String> annotations) {

  public static final String TYPE = OptionKeys.REST_SERVICE_PREFIX + "exposed.type";
  public static final String LABELS = OptionKeys.REST_SERVICE_PREFIX + "labels";
  public static final String ANNOTATIONS = OptionKeys.REST_SERVICE_PREFIX + "annotations";

  public static RestService of(FlinkOptions options) {
    String type = options.get(TYPE).orElse("");
    return new RestService(
        Stream.of("NodePort", "LoadBalancer")
            .filter(type::equalsIgnoreCase)
            .findFirst()
            .orElse("ClusterIP"),
        type.equalsIgnoreCase("Headless_ClusterIP"),
        OptionMaps.of(options, LABELS),
        OptionMaps.of(options, ANNOTATIONS));
  }
}
