package dev.baton.operator.decide.model;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import java.time.Instant;

/** What a job should come to next. It is chosen anew in every decision, and never stored. */
public sealed interface Goal {
  /**
   * Run a version in a new attempt. The spec asks for a first start, an upgrade, a resume, or a
   * redeploy from a named snapshot. Baton itself asks for a <em>repair</em>: a recovery when the
   * job has failed or was lost, a rollback when a new version fails or completes no checkpoint in
   * time, and a move when a session job's session has a new cluster.
   *
   * <p>If both are due, the repair usually comes first, so that the job is not down while an
   * unchecked change is tried. A change whose candidate was dropped for good is no goal until the
   * spec is edited.
   *
   * @param origin where the new job takes its state from
   */
  record Start(Version version, Purpose purpose, Origin origin) implements Goal {
    /** The goal that the candidate was recorded for. */
    public static Start of(Candidate candidate) {
      return new Start(
          candidate.attempt().version(), candidate.attempt().purpose(), candidate.origin());
    }

    public boolean repairs() {
      return purpose == Purpose.RECOVERY || purpose == Purpose.ROLLBACK || purpose == Purpose.MOVE;
    }

    /** Whether the old job is to be stopped with a savepoint or a last checkpoint. */
    public boolean keepsState() {
      return origin.kind() == OriginKind.NEWEST && purpose != Purpose.ROLLBACK;
    }
  }

  /** Leave the job as it is, because neither a change nor a repair is due. */
  record Keep() implements Goal {}

  /** Stop the job and start no other, as spec.job.state asks. This outranks any start. */
  record Suspend() implements Goal {}

  /** Stop a session job, because its session has no cluster for it. */
  record Vacate(String why) implements Goal {}

  /** End everything, because the resource was deleted at that time. This outranks all else. */
  record Delete(Instant deletedAt) implements Goal {}
}
