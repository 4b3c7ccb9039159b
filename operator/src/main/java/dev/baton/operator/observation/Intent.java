package dev.baton.operator.observation;

import dev.baton.api.config.Policy;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Version;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for.
 *
 * @param spec the version that the spec names, with its nonces as written; null if it is invalid
 * @param invalid what is wrong with the spec, if anything
 * @param settings the settings of the last valid spec
 * @param policy what follows from the settings
 * @param savepointAnnotation each new value of it asks for one savepoint
 */
public record Intent(
    String namespace,
    String uid,
    long generation,
    @Nullable Instant deletedAt,
    @Nullable Version spec,
    @Nullable String invalid,
    PolicySettings settings,
    Policy policy,
    @Nullable String savepointAnnotation) {

  /**
   * This intent with its spec marked as invalid, so that the last valid settings stay in force.
   *
   * @param running the settings of the revision that runs, for a status that records none
   */
  public Intent refused(String why, FlinkDeploymentStatus status, PolicySettings running) {
    PolicySettings accepted =
        status.acceptedSettings() == null ? running : new PolicySettings(status.acceptedSettings());
    return new Intent(
        namespace,
        uid,
        generation,
        deletedAt,
        null,
        why,
        accepted,
        accepted.policy(),
        savepointAnnotation);
  }
}
