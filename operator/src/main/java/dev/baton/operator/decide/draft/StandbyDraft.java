package dev.baton.operator.decide.draft;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Standby;
import dev.baton.operator.decide.model.BuiltJob;
import dev.baton.operator.observation.Observation;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The standby: a second submitter of the version that is being replaced, which holds that version's
 * job for its old cluster. If the upgrade is undone, it becomes the candidate.
 */
public final class StandbyDraft {
  private final Observation observed;
  private final Instant now;
  private @Nullable Standby standby;

  StandbyDraft(@Nullable Standby stored, Observation observed, Instant now) {
    this.standby = stored;
    this.observed = observed;
    this.now = now;
  }

  public boolean exists() {
    return standby != null;
  }

  public boolean isReady() {
    return standby != null && standby.ready();
  }

  /** Whether it is ready, and answers, so that the old version could start at once. */
  public boolean canStart() {
    return isReady() && builtJob().isPresent();
  }

  public Optional<BuiltJob> builtJob() {
    return BuiltJob.heldBy(observed.submitter(attempt().number()));
  }

  public Attempt attempt() {
    return get().attempt();
  }

  public Instant since() {
    return get().since();
  }

  public @Nullable String submitterPod() {
    return get().submitterPod();
  }

  public @Nullable Standby toStatus() {
    return standby;
  }

  public void record(Attempt attempt) {
    standby = new Standby(attempt, now, null, false);
  }

  public void bindSubmitter(String podUid) {
    standby = get().withSubmitterPod(podUid);
  }

  public void markReady() {
    standby = get().withReady(true);
  }

  public void discard() {
    standby = null;
  }

  private Standby get() {
    return Objects.requireNonNull(standby, "There is no standby.");
  }
}
