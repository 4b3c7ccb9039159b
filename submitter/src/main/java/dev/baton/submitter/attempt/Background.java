package dev.baton.submitter.attempt;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Starts the submitter's threads. */
public final class Background {
  private Background() {}

  /** The thread is no daemon, since threads that the user's main() starts would inherit that. */
  public static void start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(false);
    thread.start();
  }

  /** Gives up on storage work that hangs. */
  public static <T> T within(Duration limit, Callable<T> work)
      throws ExecutionException, InterruptedException, TimeoutException {
    FutureTask<T> task = new FutureTask<>(work);
    start("baton-storage", task);
    try {
      return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      task.cancel(true);
      throw new TimeoutException(
          "The storage did not answer within " + limit.toMillis() / 1000 + " s.");
    }
  }
}
