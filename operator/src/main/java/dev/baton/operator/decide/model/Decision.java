package dev.baton.operator.decide.model;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.MainMethod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to record and then do. The child objects follow from the status.
 *
 * @param wakeAt the next deadline at which the decision may change although nothing else has
 * @param awaitsTurn whether an upgrade would begin if it were its turn
 */
public record Decision(
    FlinkDeploymentStatus status,
    List<Action> actions,
    List<Notice> notices,
    Children children,
    @Nullable Instant wakeAt,
    boolean awaitsTurn) {

  public Decision(
      FlinkDeploymentStatus status,
      List<Action> actions,
      List<Notice> notices,
      Children children,
      @Nullable Instant wakeAt) {
    this(status, actions, notices, children, wakeAt, false);
  }

  /** What may be done to the child objects. */
  public enum Children {
    /** Make them what the status records. */
    MAINTAIN,
    /** Touch nothing, because the status cannot be trusted. */
    LEAVE,
    /** The resource is being deleted: scale down and delete, but create nothing. */
    WIND_DOWN,
    /** Delete what is left, and let the resource go. */
    REMOVE
  }

  /** The attempts whose submitter Job and ConfigMap are to exist. */
  public static List<Attempt> submitters(FlinkDeploymentStatus status, Instant now) {
    List<Attempt> attempts = new ArrayList<>();
    Run run = status.current();
    if (run != null
        && status.clusterUnlessRetired(run.attempt().cluster()).isPresent()
        && (MainMethod.runsOn(run)
            || (run.end() == null && submitterIsKept(run.progress(), now)))) {
      attempts.add(run.attempt());
    }
    if (status.candidate() != null) {
      attempts.add(status.candidate().attempt());
    }
    if (status.standby() != null) {
      attempts.add(status.standby().attempt());
    }
    return attempts;
  }

  private static boolean submitterIsKept(Progress progress, Instant now) {
    Instant seenAt = progress.seenAt();
    return seenAt == null || now.isBefore(seenAt.plus(Timeouts.submitterKeptFor(progress)));
  }
}
