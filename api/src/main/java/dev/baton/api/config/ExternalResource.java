package dev.baton.api.config;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** One of the names in Flink's {@code external-resources}, such as {@code gpu}. */
public record ExternalResource(String name) {
  public static final String LIST = "external-resources";
  public static final String PREFIX = "external-resource.";

  /** Kubernetes knows a node's devices as {@code domain/name}. */
  private static final Pattern EXTENDED_RESOURCE =
      Pattern.compile(
          "[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");

  public static List<ExternalResource> listedIn(FlinkOptions options) {
    List<String> names = OptionMaps.list(options.get(LIST).orElse(""));
    return names.equals(List.of("none"))
        ? List.of()
        : names.stream().distinct().map(ExternalResource::new).toList();
  }

  public String option(String suffix) {
    return PREFIX + name + "." + suffix;
  }

  public String amountOption() {
    return option("amount");
  }

  public String kubernetesNameOption() {
    return option("kubernetes.config-key");
  }

  /** How many each TaskManager gets. Flink ignores a resource without a positive amount. */
  public Optional<Long> amount(FlinkOptions options) {
    return options.longInteger(amountOption()).filter(amount -> amount > 0);
  }

  /**
   * The name under which a container requests it. Empty for a name that Kubernetes would refuse.
   */
  public Optional<String> kubernetesName(FlinkOptions options) {
    return options
        .get(kubernetesNameOption())
        .map(String::strip)
        .filter(EXTENDED_RESOURCE.asMatchPredicate());
  }
}
