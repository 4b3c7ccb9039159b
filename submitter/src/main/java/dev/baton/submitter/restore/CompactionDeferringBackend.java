package dev.baton.submitter.restore;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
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

  /** Names the file in which the kubelet shows the pod's annotation. Without that it is empty. */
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
                new File(request),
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

  private static final class Watch implements Runnable {
    private final File request;
    private final CompactionTriggers triggers;
    private final MailboxExecutor task;
    private boolean deferred;

    Watch(File request, CompactionTriggers triggers, MailboxExecutor task) {
      this.request = request;
      this.triggers = triggers;
      this.task = task;
    }

    @Override
    public void run() {
      boolean wanted = request.length() > 0;
      if (wanted != deferred) {
        deferred = wanted;
        task.execute(() -> apply(wanted), "Baton defers or resumes compactions");
      }
    }

    /** Anything that this threw would fail the task. */
    private void apply(boolean defer) {
      try {
        if (defer) {
          triggers.raise();
          LOG.info("Compactions wait, since the state is being staged.");
        } else {
          triggers.reset();
          LOG.info("Compactions wait no longer.");
        }
      } catch (Exception | LinkageError e) {
        LOG.warn("RocksDB's compaction trigger has not been changed.", e);
      }
    }
  }
}
