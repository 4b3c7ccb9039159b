package dev.baton.api.pod;

/** The labels that say whose a pod is. */
public final class PodLabels {
  /** The resource's name. */
  public static final String INSTANCE = "app.kubernetes.io/instance";

  public static final String OWNER_UID = "flink.baton.dev/uid";

  /** The number of the cluster that a pod is part of, or that a submitter submits to. */
  public static final String CLUSTER = "flink.baton.dev/cluster";

  /** On a session job's submitter, the name of its session. */
  public static final String SESSION = "flink.baton.dev/session";

  private PodLabels() {}
}
