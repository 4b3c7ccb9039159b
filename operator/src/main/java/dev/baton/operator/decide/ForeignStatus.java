package dev.baton.operator.decide;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import java.util.stream.Stream;

/**
 * Recognizes a status that was written for another resource. A backup tool restores a resource with
 * a new UID, and with a status of any age. Nothing in it is used: the resource starts as a new one,
 * and so looks in storage for its state.
 */
final class ForeignStatus {
  static final Notice NOTICE =
      new Notice(
          true,
          "StatusIgnored",
          "The status was written for a resource with another UID, as in a backup, so Baton looks in storage for the newest state.");

  private ForeignStatus() {}

  /** A status that names no UID still holds job ids and a selector that follow from one. */
  static boolean is(Intent intent, FlinkDeploymentStatus status) {
    String uid = intent.uid();
    Stream<Attempt> attempts =
        Stream.concat(
            Stream.ofNullable(status.current()).map(Run::attempt),
            Stream.ofNullable(status.candidate()).map(Candidate::attempt));
    return (status.uid() != null && !status.uid().equals(uid))
        || attempts.anyMatch(attempt -> !attempt.jobId().equals(Ids.job(uid, attempt.number())))
        || (status.session() != null
            && status.taskManager() != null
            && !status.taskManager().labelSelector().endsWith("=" + uid));
  }

  /**
   * A blank status that skips every number which may be in use, since the foreign status may have
   * overwritten one of this very resource. Two more are skipped because a standby and a rollback
   * after it have no cluster of their own to show their numbers.
   */
  static FlinkDeploymentStatus replacement(FlinkDeploymentStatus status, Observation observed) {
    return FlinkDeploymentStatus.blank(
        -1,
        Math.max(status.sequence(), observed.highestCluster() + 2),
        status.session() == null ? null : Session.NEW);
  }
}
