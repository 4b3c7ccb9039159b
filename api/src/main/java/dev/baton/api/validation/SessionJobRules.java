package dev.baton.api.validation;

import dev.baton.api.config.SessionOptions;

/** What a session job says that only its cluster can decide. */
final class SessionJobRules {

  private SessionJobRules() {}

  /**
   * @param own the job's own parts, without its session's
   */
  static void check(ResolvedSpec own, FindingCollector report) {
    for (ResolvedSpec.Written option : own.ownOptions) {
      if (SessionOptions.configuresCluster(option.key())) {
        report.warn(
            option.path(),
            null,
            "has no effect, because the job shares its cluster; set it in the session's FlinkDeployment");
      }
    }
    if (own.spec.job() != null && own.spec.job().cleanupPolicy() != null) {
      report.warn(
          "spec.job.cleanupPolicy",
          null,
          "has no effect, because the session cluster outlives its jobs; remove it");
    }
  }
}
