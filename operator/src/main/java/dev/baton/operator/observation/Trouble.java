package dev.baton.operator.observation;

/**
 * What keeps a pod from starting.
 *
 * @param oldPodsInTheWay whether the new cluster would fit if the serving one were gone
 */
public record Trouble(Kind kind, String message, boolean oldPodsInTheWay) {

  /** The kinds of trouble, the most telling first. */
  public enum Kind {
    IMAGE,
    NOT_STARTING,
    REFUSED,
    UNSCHEDULABLE,
    /** Flink's own container runs, and another one beside it does not. */
    SIDECAR
  }
}
