package dev.baton.operator.decide.draft;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.PassedCheck;
import dev.baton.api.status.PastRevision;
import dev.baton.api.status.Undone;
import dev.baton.api.status.Version;
import dev.baton.api.status.Watch;
import dev.baton.operator.decide.model.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What status remembers of how the versions of the job have fared. */
public final class VersionsDraft {
  private static final int HISTORY_LIMIT = 10;

  private final Instant now;
  private @Nullable Watch watch;
  private @Nullable Undone undone;
  private List<PastRevision> history;
  private @Nullable PassedCheck passedCheck;

  VersionsDraft(FlinkDeploymentStatus stored, long generation, Instant now) {
    this.now = now;
    watch = stored.watch();
    undone = stored.undone();
    history = Objects.requireNonNullElse(stored.history(), List.of());
    PassedCheck check = stored.passedCheck();
    passedCheck = check != null && check.generation() == generation ? check : null;
  }

  public @Nullable Watch watch() {
    return watch;
  }

  public void beginWatch(Version previous) {
    watch = new Watch(previous, null);
  }

  /** Records why the previous version cannot come back, so that this is not tried again. */
  public void refuseRevert(String why) {
    watch = watch == null ? null : new Watch(watch.previous(), why);
  }

  public void endWatch() {
    watch = null;
  }

  public @Nullable Undone undone() {
    return undone;
  }

  public void recordUndone(Undone version) {
    undone = version;
  }

  public void forgetUndone() {
    undone = null;
  }

  /** Null while it is empty, so that a job that was never changed has none in its status. */
  public @Nullable List<PastRevision> history() {
    return history.isEmpty() ? null : history;
  }

  /**
   * Records that a revision has run, and has been replaced.
   *
   * @param failure null if it worked
   */
  public void recordReplaced(String revision, @Nullable String snapshot, @Nullable String failure) {
    List<PastRevision> all = new ArrayList<>(history);
    all.removeIf(past -> past.revision().equals(revision));
    all.add(new PastRevision(revision, now, snapshot, failure));
    if (all.size() > HISTORY_LIMIT) {
      // A row of failures must not push out the last revision that worked.
      boolean onlyOneWorked = all.stream().skip(1).allMatch(past -> past.failure() != null);
      all.remove(onlyOneWorked && all.get(0).failure() == null ? 1 : 0);
    }
    history = List.copyOf(all);
  }

  /** Records that a revision was refused before it ran. What is known from a run of it stays. */
  public void recordRefused(String revision, Reason reason) {
    if (history.stream().noneMatch(past -> past.revision().equals(revision))) {
      recordReplaced(revision, null, reason.text());
    }
  }

  public @Nullable PassedCheck passedCheck() {
    return passedCheck;
  }

  public void recordPassedCheck(PassedCheck check) {
    passedCheck = check;
  }
}
