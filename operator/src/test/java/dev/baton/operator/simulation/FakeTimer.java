package dev.baton.operator.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The pollers' timer, on simulated time. Most polls find nothing new, so it skips more and more of
 * them while nothing changes, and takes up the asked pace again as soon as something does.
 */
final class FakeTimer extends AbstractExecutorService implements ScheduledExecutorService {
  private final Timeline time;
  private final Consumer<Runnable> process;
  private final List<Task> postponed = new ArrayList<>();
  private long lastChange;

  FakeTimer(Timeline time, Consumer<Runnable> process) {
    this.time = time;
    this.process = process;
    lastChange = time.now();
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
    Task task = new Task(command, unit.toMillis(delay));
    long wait = task.interval == 0 ? 0 : Math.max(task.interval, 4 * (time.now() - lastChange));
    if (wait > task.interval) {
      postponed.add(task);
    }
    time.after(wait, task::fire);
    return task;
  }

  /** Runs each postponed poll at the next time at which it would have run anyway. */
  void answersChanged() {
    lastChange = time.now();
    for (Task task : postponed) {
      if (!task.isDone()) {
        if (task.due < lastChange) {
          task.due = lastChange + task.interval - (lastChange - task.due) % task.interval;
        }
        time.after(task.due - lastChange, task::fire);
      }
    }
    postponed.clear();
  }

  private final class Task extends CompletableFuture<Void> implements ScheduledFuture<Void> {
    private final Runnable command;
    private final long interval;
    private long due;

    Task(Runnable command, long interval) {
      this.command = command;
      this.interval = interval;
      due = time.now() + interval;
    }

    void fire() {
      if (complete(null)) {
        process.accept(command);
      }
    }

    @Override
    public boolean cancel(boolean interrupt) {
      return complete(null);
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(due - time.now(), TimeUnit.MILLISECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(TimeUnit.MILLISECONDS), other.getDelay(TimeUnit.MILLISECONDS));
    }
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable command, long first, long period, TimeUnit unit) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable command, long first, long delay, TimeUnit unit) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void execute(Runnable command) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void shutdown() {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Runnable> shutdownNow() {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    throw new UnsupportedOperationException();
  }
}
