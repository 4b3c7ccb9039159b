package dev.baton.submitter.attempt;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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

  /** Runs the work on a thread of its own, because a call to the storage may hang. */
  public static <T> T withTimeout(Duration timeout, Callable<T> work)
      throws ExecutionException, InterruptedException, TimeoutException {
    FutureTask<T> task = new FutureTask<>(work);
    start("baton-storage", task);
    try {
      return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      task.cancel(true);
      throw new TimeoutException(
          "The storage did not answer within " + timeout.toMillis() / 1000 + " s.");
    }
  }

  /** Reads something from the storage that may be absent. */
  public interface Reader<T, R> {
    Optional<R> read(T location) throws IOException;
  }

  /** Reads in parallel, since an object store takes as long for one request as for sixteen. */
  public static <T, R> List<R> readInParallel(Collection<T> locations, Reader<T, R> reader)
      throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try {
      List<Future<Optional<R>>> reads = new ArrayList<>();
      locations.forEach(location -> reads.add(threads.submit(() -> reader.read(location))));
      List<R> found = new ArrayList<>();
      for (Future<Optional<R>> each : reads) {
        each.get().ifPresent(found::add);
      }
      return found;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException ? (IOException) e.getCause() : new IOException(e);
    } catch (InterruptedException e) {
      throw new InterruptedIOException("The look at storage was given up.");
    } finally {
      threads.shutdownNow();
    }
  }
}
