package dev.baton.operator.decide.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is to follow a decision: calls, events and the time of the next decision.
 *
 * <p>Nothing is ever taken out of it. The calls that merely keep the job on its course become known
 * before the goal does, so they are held apart, and join the others only if no step has interrupted
 * the job.
 */
public final class Effects {
  private final List<Action> routine = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private final List<Notice> notices = new ArrayList<>();
  private boolean jobInterrupted;
  private @Nullable Instant wakeAt;

  Effects() {}

  public void add(Action action) {
    actions.add(action);
  }

  void add(Notice notice) {
    notices.add(notice);
  }

  /** Adds a call that is made unless this decision stops the job or ends its pods. */
  public void addUnlessInterrupted(Action action) {
    routine.add(action);
  }

  void interruptJob() {
    jobInterrupted = true;
  }

  void wakeBy(Instant deadline) {
    if (wakeAt == null || deadline.isBefore(wakeAt)) {
      wakeAt = deadline;
    }
  }

  public List<Action> actions() {
    return jobInterrupted
        ? List.copyOf(actions)
        : Stream.concat(routine.stream(), actions.stream()).toList();
  }

  public List<Notice> notices() {
    return List.copyOf(notices);
  }

  public @Nullable Instant wakeAt() {
    return wakeAt;
  }
}
