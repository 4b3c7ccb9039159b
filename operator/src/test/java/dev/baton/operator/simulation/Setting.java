package dev.baton.operator.simulation;

/** Where a history's job runs. */
enum Setting {
  OWN_CLUSTER(false, false),
  OWN_CLUSTER_WITH_HA(false, true),
  SESSION(true, false),
  SESSION_WITH_HA(true, true);

  final boolean session;
  final boolean highAvailability;

  Setting(boolean session, boolean highAvailability) {
    this.session = session;
    this.highAvailability = highAvailability;
  }

  static Setting of(long seed) {
    return values()[(int) (seed % values().length)];
  }
}
