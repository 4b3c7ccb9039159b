package dev.baton.operator.observation;

/**
 * What keeps a pod from starting.
 *
 * @param oldPodsInTheWay whether the new cluster would fit if the serving one were gone
 */
public record PodProblem(Kind kind, String message, boolean oldPodsInTheWay) {

  /** The kinds of problem. If a cluster has several, the first in this order is reported. */
  public enum Kind {
    IMAGE,
    NOT_STARTING,
    REFUSED,
    UNSCHEDULABLE,
    /** Flink's own container runs, and another one beside it does not. */
    SIDECAR
  }
}
