package dev.baton.api.validation;

import dev.baton.api.config.SessionOptions;

/**
 * Warns of the settings of a session job that have no effect, because only its cluster can have
 * them.
 */
final class SessionJobRules {

  private SessionJobRules() {}

  /**
   * @param own the job's own parts, without its session's
   */
  static void check(ResolvedSpec own, FindingCollector findings) {
    for (ResolvedSpec.WrittenOption option : own.ownOptions) {
      if (SessionOptions.configuresCluster(option.key())) {
        findings.warn(
            option.path(),
            null,
            "has no effect, because the job shares its cluster; set it in the session's FlinkDeployment");
      }
    }
    if (own.spec.job() != null && own.spec.job().cleanupPolicy() != null) {
      findings.warn(
          "spec.job.cleanupPolicy",
          null,
          "has no effect, because the session cluster outlives its jobs; remove it");
    }
  }
}
