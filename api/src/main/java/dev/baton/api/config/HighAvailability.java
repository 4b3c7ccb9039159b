package dev.baton.api.config;

/** Where Flink elects its leading JobManager and keeps what the next one needs. */
public enum HighAvailability {
  NONE,
  KUBERNETES,
  /** ZooKeeper, or a factory class of the user's. */
  OTHER;

  public static HighAvailability of(FlinkOptions options) {
    String type = options.get(OptionKeys.HA_TYPE).orElse("none");
    if (type.equalsIgnoreCase("none")) {
      return NONE;
    }
    return type.equalsIgnoreCase("kubernetes")
            || type.equals(
                "org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory")
        ? KUBERNETES
        : OTHER;
  }
}
