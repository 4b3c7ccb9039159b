package dev.baton.operator.observation;

import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.FlinkDeploymentStatus;
import org.jspecify.annotations.Nullable;

/**
 * What lies outside a resource and may keep it from starting or upgrading its job.
 *
 * @param hasTurn whether it may begin an upgrade, of which the operator runs only so many at a time
 * @param apache the Apache operator's job of the same name; read only before a release
 * @param apacheJobManager whether that job is suspended, and its JobManager is still there
 * @param checkedAgainst the status of the resource that spec.job.checkAgainst names, if it exists
 */
public record Constraints(
    boolean hasTurn,
    ApacheJob apache,
    boolean apacheJobManager,
    @Nullable FlinkDeploymentStatus checkedAgainst) {
  public static final Constraints FREE = new Constraints(true, new ApacheJob.Absent(), false, null);

  public Constraints withTurn(boolean hasTurn) {
    return new Constraints(hasTurn, apache, apacheJobManager, checkedAgainst);
  }
}
