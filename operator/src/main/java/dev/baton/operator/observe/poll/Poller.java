package dev.baton.operator.observe.poll;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks one peer one question over and over, one call at a time, so that its answers never go
 * backwards and no reconciling thread waits for them.
 */
final class Poller<Q, A> {
  private final PollContext polling;
  private final BiFunction<Q, @Nullable A, CompletableFuture<A>> ask;
  private final BiPredicate<A, A> same;
  private final Runnable onChange;

  private Q question;
  private Pace pace;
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
      Pace pace,
      BiFunction<Q, @Nullable A, CompletableFuture<A>> ask,
      BiPredicate<A, A> same,
      Runnable onChange) {
    this.polling = polling;
    this.question = question;
    this.pace = pace;
    this.ask = ask;
    this.same = same;
    this.onChange = onChange;
  }

  synchronized void aim(Q question, Pace pace) {
    this.question = question;
    this.pace = pace;
    Duration interval = answer == null ? Duration.ZERO : pace.interval(polling.clock().instant());
    if (!asking && (next == null || next.getDelay(TimeUnit.MILLISECONDS) > interval.toMillis())) {
      schedule(interval);
    }
  }

  /** Asks at once, because something was just done to the peer. */
  synchronized void poke() {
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
    boolean news;
    synchronized (this) {
      asking = false;
      if (fresh != null) {
        answer = fresh;
      }
      news = !closed && fresh != null && (previous == null || !same.test(previous, fresh));
      schedule(askAgain ? Duration.ZERO : pace.interval(polling.clock().instant()));
      askAgain = false;
    }
    if (news) {
      onChange.run();
    }
  }
}
