package dev.baton.operator.observation;

import dev.baton.api.migration.ApacheJob;

/**
 * What lies outside a resource, and may hold it back.
 *
 * @param turn whether it may begin an upgrade, of which the operator runs only so many at a time
 * @param apache the Apache operator's job of the same name; read only before a release
 */
public record Clearance(boolean turn, ApacheJob apache) {
  public static final Clearance FREE = new Clearance(true, new ApacheJob.Absent());
}
