package dev.baton.operator.decide.draft;

import dev.baton.api.status.RetryState;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.SessionMembership;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a session job belongs in its session. Any other resource has no such record. */
public final class MembershipDraft {
  private @Nullable SessionMembership membership;

  MembershipDraft(@Nullable SessionMembership stored) {
    membership = stored;
  }

  /** The serving cluster that the job has last taken note of. */
  public @Nullable SessionClusterRef belongsOn() {
    return membership == null ? null : membership.host();
  }

  /** Since when the submitter has been gone, and Flink has not known the job. */
  public @Nullable Instant unsentSince() {
    return membership == null ? null : membership.unsentSince();
  }

  public @Nullable SessionMembership toStatus() {
    return membership;
  }

  public void recordServingCluster(@Nullable SessionClusterRef serving) {
    membership = new SessionMembership(serving, moveFailure(), unsentSince());
  }

  public void recordUnsentSince(@Nullable Instant since) {
    if (membership != null) {
      membership = membership.withUnsentSince(since);
    }
  }

  @Nullable RetryState moveFailure() {
    return membership == null ? null : membership.moveFailure();
  }

  void recordMoveFailure(@Nullable RetryState failure) {
    membership = Objects.requireNonNull(membership).withMoveFailure(failure);
  }
}
