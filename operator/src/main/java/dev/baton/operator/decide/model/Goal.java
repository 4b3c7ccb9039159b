package dev.baton.operator.decide.model;

import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import java.time.Instant;

/** What a resource should come to next. It is chosen anew in every decision, and never stored. */
public sealed interface Goal {
  /**
   * A goal that needs a new cluster. It is a <em>repair</em> if Baton, not the spec, asks for it.
   */
  sealed interface BringUp extends Goal {
    Version version();

    boolean repairs();

    /** Whether it only takes what runs to other pods. */
    boolean moves();
  }

  /**
   * Run a version of the job in a new attempt. The spec asks for a first start, an upgrade, a
   * resume, or a redeploy from a named snapshot. The repairs are a recovery when the job has failed
   * or was lost, a rollback when a new version fails before its first checkpoint, a revert when it
   * keeps failing soon after that, and a move when its node is being drained or its session has a
   * new cluster. A rescale by the autoscaler is a move to a cluster of another size, and gives way
   * to all else.
   *
   * <p>A repair restores the last job's newest snapshot or, if it has none, the one that it started
   * from. It does so for a stateless job too, if the storage can be read. A rollback or a revert
   * needs a previous version that was proven, and worked when it was stopped.
   *
   * <p>If a change and a repair are both due, the repair comes first, so that the job is not down
   * while an unchecked change is tried, and the change begins anew afterwards. The change comes
   * first only if it arrived after the job went down, or if the old version keeps failing. A change
   * that does not fit the state is no goal until the spec is edited, and one that was undone until
   * its version changes; the status says so meanwhile. Most other failures back off.
   *
   * <p>Once the old job is being stopped for a candidate, that candidate stays the goal even if the
   * spec changes again, unless the spec returns to the running version or suspends the job.
   *
   * @param origin where the new job takes its state from
   */
  record Start(Version version, Purpose purpose, Origin origin) implements BringUp {
    @Override
    public boolean repairs() {
      return purpose == Purpose.RECOVERY || purpose.undoes() || purpose.relocates();
    }

    @Override
    public boolean moves() {
      return purpose.relocates();
    }

    /** Whether the old job is to be stopped with a savepoint or a last checkpoint. */
    public boolean stopsWithState() {
      return origin.kind() == OriginKind.NEWEST && !purpose.undoes();
    }
  }

  /** Leave the job or the session as it is, because neither a change nor a repair is due. */
  record Keep() implements Goal {}

  /** Stop the job and start no other, as spec.job.state asks. This outranks any start. */
  record Suspend() implements Goal {}

  /** Stop a session job, because its session has no cluster for it. */
  record Vacate(String why) implements Goal {}

  /**
   * Give a session a new cluster, because none that it has runs this version on nodes that stay.
   */
  record StartCluster(Version version, boolean repairs, boolean moves) implements BringUp {}

  /** Have all of a session's jobs on the cluster that runs this version, or can grow to it. */
  record Serve(Version version) implements Goal {}

  /** End everything, because the resource was deleted at that time. This outranks all else. */
  record Delete(Instant deletedAt) implements Goal {}
}
