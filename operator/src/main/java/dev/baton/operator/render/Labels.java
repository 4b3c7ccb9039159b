package dev.baton.operator.render;

import dev.baton.api.pod.PodLabels;
import java.util.Map;
import java.util.TreeMap;

/** The labels by which Baton, and its users, find its objects. */
public final class Labels {
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  public static final String BATON = "baton";

  /** Selects every object that Baton makes. */
  public static final String SELECTOR = MANAGED_BY + "=" + BATON;

  /** The resource's name. */
  public static final String INSTANCE = PodLabels.INSTANCE;

  /** {@link #JOB_MANAGER}, {@link #TASK_MANAGER}, {@link #SUBMITTER} or {@link #SWEEPER}. */
  public static final String COMPONENT = "app.kubernetes.io/component";

  public static final String JOB_MANAGER = "jobmanager";
  public static final String TASK_MANAGER = "taskmanager";
  public static final String SUBMITTER = "submitter";
  public static final String SWEEPER = "sweeper";

  static final String PREFIX = "flink.baton.dev/";

  public static final String OWNER_UID = PodLabels.OWNER_UID;

  /** The number of the cluster that an object is part of, or that a submitter submits to. */
  public static final String CLUSTER = PodLabels.CLUSTER;

  /** The number of a submitter's attempt. */
  public static final String ATTEMPT = PREFIX + "attempt";

  /** The number of a sweep. */
  public static final String SWEEP = PREFIX + "sweep";

  public static final String REVISION = PREFIX + "revision";

  /** On a highly available JobManager: the id under which Flink keeps its cluster's records. */
  public static final String HA_CLUSTER = PREFIX + "ha-cluster";

  /** On a JobManager whose REST port uses TLS. */
  public static final String REST_TLS = PREFIX + "rest-tls";

  /** On a JobManager whose REST port is read-only from the network, and masks Secrets' values. */
  public static final String GUARDED = PREFIX + "guarded";

  /** On a session job's objects, the name of its session. */
  public static final String SESSION = PodLabels.SESSION;

  /** An annotation that tells a TaskManager for how many seconds to put off compactions. */
  public static final String DEFER_COMPACTIONS = PREFIX + "defer-compactions";

  private Labels() {}

  /** What every object of a resource carries, in a sorted map that the caller may add to. */
  public static Map<String, String> of(Owner owner) {
    Map<String, String> labels =
        new TreeMap<>(Map.of(MANAGED_BY, BATON, INSTANCE, owner.name(), OWNER_UID, owner.uid()));
    if (owner.session() != null) {
      labels.put(SESSION, owner.session());
    }
    return labels;
  }

  static Map<String, String> ofCluster(Owner owner, String revision, int cluster) {
    Map<String, String> labels = of(owner);
    labels.put(REVISION, revision);
    labels.put(CLUSTER, Integer.toString(cluster));
    return labels;
  }

  /** Selects one role's pods in one cluster. Selectors are immutable, so it holds nothing else. */
  static Map<String, String> selector(Owner owner, int cluster, String component) {
    return new TreeMap<>(
        Map.of(OWNER_UID, owner.uid(), CLUSTER, Integer.toString(cluster), COMPONENT, component));
  }
}
