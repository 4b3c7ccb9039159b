package dev.baton.operator.decide.draft;

import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Notice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is to follow a decision: calls, events and the time of the next decision. It only grows. */
public final class Effects {
  private final List<Action> unlessJobStops = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private final List<Notice> notices = new ArrayList<>();
  private boolean jobStopping;
  private @Nullable Instant wakeAt;
  private boolean awaitsTurn;
  private boolean resourceMayGo;

  Effects() {}

  public void add(Action action) {
    actions.add(action);
  }

  void add(Notice notice) {
    notices.add(notice);
  }

  /**
   * Adds a call that is wanted only if this decision neither stops the job nor ends its pods. The
   * trackers find such calls due before a goal is chosen, so they cannot know that yet.
   */
  public void addUnlessJobStops(Action action) {
    unlessJobStops.add(action);
  }

  void markJobStopping() {
    jobStopping = true;
  }

  void wakeBy(Instant deadline) {
    if (wakeAt == null || deadline.isBefore(wakeAt)) {
      wakeAt = deadline;
    }
  }

  /** Asks for one of the turns by which the operator limits concurrent upgrades. */
  public void queueForTurn() {
    awaitsTurn = true;
  }

  /** Lets the finalizer of a deleted resource be removed. */
  public void letResourceGo() {
    resourceMayGo = true;
  }

  public List<Action> actions() {
    return jobStopping
        ? List.copyOf(actions)
        : Stream.concat(unlessJobStops.stream(), actions.stream()).toList();
  }

  public List<Notice> notices() {
    return List.copyOf(notices);
  }

  public @Nullable Instant wakeAt() {
    return wakeAt;
  }

  public boolean awaitsTurn() {
    return awaitsTurn;
  }

  public boolean resourceMayGo() {
    return resourceMayGo;
  }
}
