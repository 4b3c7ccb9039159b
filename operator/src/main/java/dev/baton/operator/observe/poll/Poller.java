package dev.baton.operator.observe.poll;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Polls one JobManager or submitter in the background, so that no pass waits for it. It makes one
 * call at a time, so that an older answer never replaces a newer one.
 */
final class Poller<Q, A> {
  private final PollContext polling;
  private final BiFunction<Q, @Nullable A, CompletableFuture<A>> ask;
  private final BiPredicate<A, A> same;
  private final Runnable onChange;

  private Q question;
  private PollInterval interval;
  private @Nullable A answer;
  private @Nullable ScheduledFuture<?> next;
  private boolean asking;
  private boolean askAgain;
  private boolean closed;

  /**
   * @param ask is given the previous answer, and must turn every failure into an answer
   * @param same whether two answers call for the same decision
   */
  Poller(
      PollContext polling,
      Q question,
      PollInterval interval,
      BiFunction<Q, @Nullable A, CompletableFuture<A>> ask,
      BiPredicate<A, A> same,
      Runnable onChange) {
    this.polling = polling;
    this.question = question;
    this.interval = interval;
    this.ask = ask;
    this.same = same;
    this.onChange = onChange;
  }

  /** Changes what is asked and how often, and starts the polling if it has not begun. */
  synchronized void update(Q question, PollInterval interval) {
    this.question = question;
    this.interval = interval;
    Duration delay = answer == null ? Duration.ZERO : interval.at(polling.clock().instant());
    if (!asking && (next == null || next.getDelay(TimeUnit.MILLISECONDS) > delay.toMillis())) {
      schedule(delay);
    }
  }

  /** Polls without waiting for the interval, because a command was just sent. */
  synchronized void pollNow() {
    if (asking) {
      askAgain = true;
    } else {
      schedule(Duration.ZERO);
    }
  }

  synchronized Q question() {
    return question;
  }

  synchronized @Nullable A answer() {
    return answer;
  }

  synchronized void close() {
    closed = true;
    if (next != null) {
      next.cancel(false);
    }
  }

  private void schedule(Duration delay) {
    if (next != null) {
      next.cancel(false);
    }
    if (!closed) {
      next = polling.timer().schedule(this::poll, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback handles both outcomes.
  private void poll() {
    Q asked;
    A previous;
    synchronized (this) {
      if (asking || closed) {
        return;
      }
      asking = true;
      asked = question;
      previous = answer;
    }
    CompletableFuture.completedFuture(asked)
        .thenCompose(each -> ask.apply(each, previous))
        .whenComplete((fresh, failure) -> answered(previous, fresh));
  }

  private void answered(@Nullable A previous, @Nullable A fresh) {
    boolean changed;
    synchronized (this) {
      asking = false;
      if (fresh != null) {
        answer = fresh;
      }
      changed = !closed && fresh != null && (previous == null || !same.test(previous, fresh));
      schedule(askAgain ? Duration.ZERO : interval.at(polling.clock().instant()));
      askAgain = false;
    }
    if (changed) {
      onChange.run();
    }
  }
}
