package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the log of the last submitter that failed, whose pod is deleted within seconds.
 *
 * <p>It is the last 32 KiB of the output, with Secrets masked, in the ConfigMap {@code
 * NAME-HASH-failed-submitter}. A submitter that was killed reports no log, and leaves only the
 * lines in the condition.
 */
final class FailureLog {
  private static final Logger LOG = LoggerFactory.getLogger(FailureLog.class);

  private final Wiring wiring;
  private final Owner owner;
  private int kept;

  FailureLog(Wiring wiring, Owner owner) {
    this.wiring = wiring;
    this.owner = owner;
  }

  void keep(FlinkResource resource, Observation seen) {
    seen.submitters()
        .forEach(
            (attempt, submitter) -> {
              SubmitterState.Failure failure =
                  submitter.state() == null ? null : submitter.state().failure();
              if (attempt > kept && failure != null && !resource.isMarkedForDeletion()) {
                kept = attempt;
                ConfigMap log =
                    LogConfigMap.of(
                        resource,
                        owner.failureLogName(),
                        Map.of("attempt", attempt.toString(), "log", failure.log()));
                wiring.background().execute(() -> store(log));
              }
            });
  }

  private void store(ConfigMap log) {
    try {
      wiring.client().resource(log).createOr(existing -> existing.update());
    } catch (KubernetesClientException e) {
      LOG.info(
          "{}/{}: the submitter's log was not kept: HTTP status {}",
          owner.namespace(),
          owner.name(),
          e.getCode());
    }
  }
}
