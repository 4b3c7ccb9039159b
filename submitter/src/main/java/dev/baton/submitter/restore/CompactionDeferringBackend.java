package dev.baton.submitter.restore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.function.RunnableWithException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The job's own RocksDB backend, except that it compacts later while the operator asks for that.
 * Every checkpoint flushes a file, and by default every fourth has RocksDB rewrite the next level.
 * That is all of a database of up to 256 MB, so what a successor had staged would be of no use.
 */
final class CompactionDeferringBackend extends ForwardingBackend {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(CompactionDeferringBackend.class);

  /** Names the file in which the kubelet shows the pod's annotation: a time in seconds, if any. */
  private static final String REQUEST = "BATON_DEFER_COMPACTIONS";

  private static final ScheduledThreadPoolExecutor TIMER = timer();

  CompactionDeferringBackend(StateBackend rocksDb) {
    super(rocksDb);
  }

  /** Its thread ends with the job's last backend, so that it does not hold the class loader. */
  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, new ExecutorThreadFactory("baton-compactions"));
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(5, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  @Override
  public <K> CheckpointableKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws Exception {
    CheckpointableKeyedStateBackend<K> backend = rocksDb.createKeyedStateBackend(parameters);
    String request = System.getenv(REQUEST);
    if (request != null) {
      try {
        Watch watch =
            new Watch(
                Paths.get(request),
                new CompactionTriggers(backend),
                parameters.getEnv().getMainMailboxExecutor());
        Future<?> polls = TIMER.scheduleWithFixedDelay(watch, 1, 1, TimeUnit.SECONDS);
        BackendFields.onClose(backend).registerCloseable(() -> polls.cancel(false));
      } catch (ReflectiveOperationException | IOException | RuntimeException e) {
        LOG.warn("This task's compactions will not wait for staging.", e);
      }
    }
    return backend;
  }

  /** Follows the request for one backend. Only {@link #run} is called outside the task's thread. */
  private static final class Watch implements Runnable {
    private final Path request;
    private final CompactionTriggers triggers;
    private final MailboxExecutor task;
    private long requestedSeconds;
    private long requestedAtNanos;
    private boolean deferred;

    /** Whether the compactions that waited may not have run yet. */
    private volatile boolean catchingUp;

    Watch(Path request, CompactionTriggers triggers, MailboxExecutor task) {
      this.request = request;
      this.triggers = triggers;
      this.task = task;
    }

    @Override
    public void run() {
      long seconds = readSeconds();
      if (seconds != requestedSeconds) {
        requestedSeconds = seconds;
        requestedAtNanos = System.nanoTime();
      }
      // The request ends by itself, in case the operator cannot withdraw it.
      boolean wanted =
          seconds > 0 && System.nanoTime() - requestedAtNanos < TimeUnit.SECONDS.toNanos(seconds);
      if (wanted != deferred) {
        deferred = wanted;
        inTask(wanted ? this::defer : this::resume);
      } else if (catchingUp && !wanted) {
        catchingUp = false;
        inTask(() -> catchingUp = !triggers.resetStalls());
      }
    }

    private long readSeconds() {
      try {
        byte[] text = Files.readAllBytes(request);
        return text.length == 0 ? 0 : Long.parseLong(new String(text, UTF_8));
      } catch (IOException | NumberFormatException none) {
        return 0;
      }
    }

    private void defer() throws Exception {
      triggers.raise();
      LOG.info("Compactions wait, since the state is being staged.");
    }

    private void resume() throws Exception {
      triggers.resumeCompactions();
      catchingUp = true;
      LOG.info("Compactions wait no longer.");
    }

    private void inTask(RunnableWithException change) {
      task.execute(
          () -> {
            try {
              change.run();
            } catch (Exception | LinkageError e) {
              // Anything that this threw would fail the task.
              LOG.warn("RocksDB's compaction trigger has not been changed.", e);
            }
          },
          "Baton changes RocksDB's compaction trigger");
    }
  }
}
