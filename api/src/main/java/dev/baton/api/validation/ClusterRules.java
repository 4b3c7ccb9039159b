package dev.baton.api.validation;

import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.FlinkVersion;
import dev.baton.api.config.HighAvailability;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Role;
import dev.baton.api.config.Scale;
import dev.baton.api.spec.DeploymentMode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks the cluster as a whole: its mode, its log files, high availability and TLS. */
final class ClusterRules {

  private static final List<String> LOG_FILES =
      List.of("log4j-console.properties", "logback-console.xml");

  private ClusterRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    FlinkDeploymentSpec spec = resolved.spec;
    if (spec.mode() == DeploymentMode.NATIVE) {
      findings.warn(
          "spec.mode",
          "native",
          "has no effect, because Baton starts the TaskManagers itself, as many as the job needs; remove it");
    }
    if (resolved
        .options
        .get(OptionKeys.SCHEDULER_MODE)
        .filter("reactive"::equalsIgnoreCase)
        .isPresent()) {
      findings.warn(
          resolved.pathOf(OptionKeys.SCHEDULER_MODE),
          "reactive",
          "is run as the adaptive scheduler, and Baton rescales the job in place when spec.taskManager.replicas changes; set jobmanager.scheduler to adaptive instead");
    }
    Objects.requireNonNullElse(spec.logConfiguration(), Map.<String, String>of())
        .forEach(
            (name, contents) -> {
              if (!LOG_FILES.contains(name) || contents == null) {
                findings.error(
                    "spec.logConfiguration[" + name + "]",
                    null,
                    "give the contents of "
                        + String.join(" or ", LOG_FILES)
                        + "; Flink reads no other");
              }
            });
    if (Boolean.TRUE.equals(spec.openToClients()) && spec.job() != null) {
      findings.error(
          "spec.openToClients",
          "true",
          "is only for a session cluster; remove it, and use kubectl port-forward to change a job through Flink's REST API");
    }
    highAvailability(resolved, findings);
    tls(resolved, findings);
    checkConfigurationFile(resolved, findings);
  }

  private static void highAvailability(ResolvedSpec resolved, FindingCollector findings) {
    boolean on = HighAvailability.of(resolved.options) != HighAvailability.NONE;
    int jobManagers = Role.JOB_MANAGER.replicas(resolved.spec).orElse(1);
    if (jobManagers < 1 || jobManagers > Scale.MAX_PARALLELISM) {
      findings.error(
          "spec.jobManager.replicas", jobManagers, "use 1, or a few with high availability");
    } else if (jobManagers > 1 && !on) {
      findings.error(
          "spec.jobManager.replicas",
          jobManagers,
          "standby JobManagers need high availability; set "
              + OptionKeys.HA_TYPE
              + " to kubernetes, or use 1");
    }
    if (on) {
      resolved
          .options
          .get(OptionKeys.HA_DIRECTORY)
          .ifPresentOrElse(
              directory ->
                  StateRules.directory(
                      resolved,
                      resolved.pathOf(OptionKeys.HA_DIRECTORY),
                      directory.startsWith("/") ? "file://" + directory : directory,
                      findings),
              () ->
                  findings.error(
                      resolved.pathOf(OptionKeys.HA_DIRECTORY),
                      null,
                      "is required for high availability; set it to a directory such as s3://bucket/ha"));
    }
  }

  private static void tls(ResolvedSpec resolved, FindingCollector findings) {
    FlinkOptions options = resolved.options;
    if (!options.flag(OptionKeys.REST_TLS).or(() -> options.flag(OptionKeys.TLS)).orElse(false)) {
      return;
    }
    // The submitter is a client of that port, so it needs the trust store too.
    for (String store : List.of("keystore", "truststore")) {
      String key = "security.ssl.rest." + store;
      if (Stream.of(key, "security.ssl." + store).noneMatch(resolved::sets)) {
        findings.error(
            resolved.pathOf(key),
            null,
            "is required for REST over TLS; name a file that the pod template mounts from a Secret");
      }
    }
  }

  /** Before 1.19, Flink's configuration file has no way to write some characters. */
  static void checkConfigurationFile(ResolvedSpec resolved, FindingCollector findings) {
    if (resolved.flinkVersion().filter(FlinkVersion::lacksYaml).isEmpty()) {
      return;
    }
    resolved
        .options
        .asMap()
        .forEach(
            (key, value) -> {
              if (!key.matches("(kubernetes|containerized|job\\.autoscaler|env\\.java)\\..*")
                  && (key + value.strip())
                      .chars()
                      .anyMatch(c -> c == '#' || c == '\n' || c == '\r')) {
                findings.error(
                    resolved.pathOf(key),
                    null,
                    "has a '#' or a line break, at which Flink before 1.19 would cut it off; remove that, or use a later Flink");
              }
            });
  }
}
