package dev.baton.operator.observation;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a pod from starting.
 *
 * @param oldPodsInTheWay whether the new cluster would fit if the serving one were gone
 * @param statefulSet the one whose pod was refused, if that is the problem
 */
@RecordBuilder
public record PodProblem(
    Kind kind,
    String message,
    boolean oldPodsInTheWay,
    Outlook outlook,
    @Nullable String statefulSet)
    implements PodProblemBuilder.With {
  public PodProblem(Kind kind, String message, boolean oldPodsInTheWay) {
    this(kind, message, oldPodsInTheWay, Outlook.LASTING, null);
  }

  /** Whether it may go away by itself. */
  public enum Outlook {
    /** An autoscaler is adding a node for the pod, or the scheduler is making room for it. */
    ROOM_IS_COMING,
    /** Kubernetes tries again, and such a failure often passes. */
    MAY_PASS,
    LASTING
  }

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
