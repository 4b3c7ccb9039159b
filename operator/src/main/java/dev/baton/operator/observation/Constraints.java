package dev.baton.operator.observation;

import dev.baton.api.migration.ApacheJob;

/**
 * What lies outside a resource and may keep it from starting or upgrading its job.
 *
 * @param hasTurn whether it may begin an upgrade, of which the operator runs only so many at a time
 * @param apache the Apache operator's job of the same name; read only before a release
 * @param apacheJobManager whether that job is suspended, and its JobManager is still there
 */
public record Constraints(boolean hasTurn, ApacheJob apache, boolean apacheJobManager) {
  public static final Constraints FREE = new Constraints(true, new ApacheJob.Absent(), false);

  public Constraints withTurn(boolean hasTurn) {
    return new Constraints(hasTurn, apache, apacheJobManager);
  }
}
