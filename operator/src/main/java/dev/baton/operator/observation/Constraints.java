package dev.baton.operator.observation;

import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.FlinkDeploymentStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What lies outside a resource and may keep it from starting or upgrading its job.
 *
 * @param hasTurn whether it may begin an upgrade, of which the operator runs only so many at a time
 * @param apache the Apache operator's job of the same name; read only before a release
 * @param apacheJobManager whether that job is suspended, and its JobManager is still there
 * @param checkedAgainst the status of the resource that spec.job.checkAgainst names, if it exists
 * @param renewedNodes those that were added or drained later than the ones that its pods must leave
 */
public record Constraints(
    boolean hasTurn,
    ApacheJob apache,
    boolean apacheJobManager,
    @Nullable FlinkDeploymentStatus checkedAgainst,
    List<String> renewedNodes) {
  public static final Constraints FREE =
      new Constraints(true, new ApacheJob.Absent(), false, null, List.of());

  public Constraints withTurn(boolean hasTurn) {
    return new Constraints(hasTurn, apache, apacheJobManager, checkedAgainst, renewedNodes);
  }
}
