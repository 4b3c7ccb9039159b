package dev.baton.api.config;

import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;

/** Makes one spec of a session job's and its session cluster's. */
public final class SessionJobSpecs {
  private SessionJobSpecs() {}

  /**
   * The session cluster as one of its jobs sees it. The number of TaskManagers is left out, since
   * it says nothing about that job's parallelism.
   *
   * @param job from {@link FlinkSessionJobSpec#own()}
   */
  public static FlinkDeploymentSpec combine(FlinkDeploymentSpec session, FlinkDeploymentSpec job) {
    return new FlinkDeploymentSpec(
        session.image(),
        session.imagePullPolicy(),
        session.flinkVersion(),
        session.serviceAccount(),
        SessionOptions.laidOver(session.flinkConfiguration(), job.flinkConfiguration()),
        session.flinkConfigurationFrom(),
        session.podTemplate(),
        session.jobManager(),
        job.restartNonce(),
        job.job(),
        session.taskManager() == null ? null : session.taskManager().withoutReplicas(),
        session.upgrade(),
        session.mode(),
        session.logConfiguration(),
        null,
        null,
        job.submitter() == null ? session.submitter() : job.submitter(),
        null);
  }
}
