package dev.baton.operator.simulation;

import java.util.List;

/**
 * What a history has most of. Anything can happen in any history, but chance alone would need tens
 * of thousands of them to reach the rarer situations.
 */
enum Theme {
  ANYTHING,
  /** The job runs under the adaptive scheduler, and most edits change its parallelism. */
  RESCALING,
  /** The autoscaler is on, and the load changes often. */
  AUTOSCALING,
  /** Several jobs share an operator that runs fewer upgrades at a time. */
  TURNS,
  /** The Apache operator runs the job at first. */
  MIGRATION,
  /** Snapshots are often requested, deleted and returned to. */
  SNAPSHOTS,
  /** The resource is often deleted and created again. */
  RECREATION,
  /** Nodes are lost, and TaskManagers freeze. */
  LOST_NODES,
  /** Many versions fail after they have replaced a good one. */
  ROLLBACKS,
  /** Many jobs are bounded, and many of them end while nobody watches. */
  BOUNDED_JOBS,
  /** Caches often lag, and a new leader starts while the old one still works. */
  STALE_VIEWS,
  /** A session is often edited, and its job has to move. */
  SESSION_UPGRADES;

  private static final List<Theme> ON_OWN_CLUSTERS =
      List.of(
          ANYTHING,
          RESCALING,
          TURNS,
          MIGRATION,
          SNAPSHOTS,
          RECREATION,
          LOST_NODES,
          ROLLBACKS,
          BOUNDED_JOBS,
          STALE_VIEWS);
  private static final List<Theme> ON_A_SESSION =
      List.of(
          ANYTHING,
          SESSION_UPGRADES,
          SESSION_UPGRADES,
          MIGRATION,
          SNAPSHOTS,
          RECREATION,
          LOST_NODES,
          ROLLBACKS,
          BOUNDED_JOBS,
          STALE_VIEWS);

  static Theme of(long seed) {
    List<Theme> themes = Setting.of(seed).session ? ON_A_SESSION : ON_OWN_CLUSTERS;
    long turn = seed / Setting.values().length;
    Theme theme = themes.get((int) (turn % themes.size()));
    // The two ways to scale share one place.
    return theme == RESCALING && turn / themes.size() % 2 == 1 ? AUTOSCALING : theme;
  }
}
