package dev.baton.operator.reconcile;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.decide.Decider;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import java.time.Instant;

/** Says what happens next to one resource. The operator's is {@link Decider#decide}. */
@FunctionalInterface
public interface DecisionFunction {
  Decision decide(Intent intent, FlinkDeploymentStatus status, Observation observed, Instant now);
}
