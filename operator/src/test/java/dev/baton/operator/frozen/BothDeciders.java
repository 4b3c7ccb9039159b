package dev.baton.operator.frozen;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import java.time.Instant;

/** Decides with the operator's code and with the frozen copy, and fails if they differ. */
public final class BothDeciders {
  private BothDeciders() {}

  public static Decision decide(
      Intent intent, FlinkDeploymentStatus status, Observation seen, Instant now) {
    Decision expected = Decider.decide(intent, status, seen, now);
    Decision actual = dev.baton.operator.decide.Decider.decide(intent, status, seen, now);
    if (!actual.equals(expected)) {
      throw new AssertionError(
          "The decisions differ at %s.%nfrozen: %s%nactual: %s%nintent: %s%nstatus: %s%nseen: %s"
              .formatted(now, expected, actual, intent, status, seen));
    }
    return actual;
  }
}
